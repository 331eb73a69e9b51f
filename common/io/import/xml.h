/* Just enough XML for a workbook: tags in order, without their namespaces. A general parser spends
   longer on a sheet than everything else together. */
#ifndef LACUNA_IO_IMPORT_XML_H
#define LACUNA_IO_IMPORT_XML_H

#include "base/buffer.h"

enum { XML_MOST_ATTRIBUTES = 24 };

typedef struct {
    Text name;
    Text value; /* with its entities */
} XmlAttribute;

typedef struct {
    Text rest;
    Text name; /* of the latest tag */
    bool opens;
    bool closes; /* <a/> does both */
    size_t count;
    XmlAttribute attributes[XML_MOST_ATTRIBUTES];
} Xml;

/* Moves past the next tag. False at the end. */
bool xml_next(Xml *xml);

static inline bool xml_opens(const Xml *xml, const char *name) {
    return xml->opens && text_is(xml->name, name);
}

static inline bool xml_closes(const Xml *xml, const char *name) {
    return xml->closes && text_is(xml->name, name);
}

/* Empty if the latest tag has none of that name. */
static inline Text xml_attribute(const Xml *xml, const char *name) {
    for (size_t i = 0; i < xml->count; i++) {
        if (text_is(xml->attributes[i].name, name)) {
            return xml->attributes[i].value;
        }
    }
    return text_of("");
}

/* Adds the text with its entities, and Excel's escapes such as _x000D_, spelled out. */
void xml_decode(Text text, Buffer *out);
/* Adds the text of the element that the latest tag opened, up to the next tag. */
void xml_take_text(Xml *xml, Buffer *out);

#endif
