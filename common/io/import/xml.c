#include "io/import/xml.h"

#include "io/import/sheet.h"

#include <stdlib.h>

static bool ends_name(char byte) {
    return (unsigned char)byte <= ' ' || byte == '>' || byte == '/' || byte == '=';
}

static const char *take_name(const char *at, const char *end, Text *name) {
    const char *start = at;
    for (; at < end && !ends_name(*at); at++) {
        start = *at == ':' ? at + 1 : start;
    }
    *name = (Text){start, (size_t)(at - start)};
    return at;
}

/* The texts between are a few bytes long, so memchr would not pay. */
static const char *skip_to(const char *at, const char *end, char byte) {
    while (at < end && *at != byte) {
        at++;
    }
    return at;
}

/* Cuts what comes before the mark off `rest`, and drops the mark. */
static Text take_until(Text *rest, const char *mark) {
    size_t length = 0;
    while (length < rest->length && !text_starts_with(text_after(*rest, length), mark)) {
        length++;
    }
    const Text taken = {rest->start, length};
    *rest = text_after(*rest, length < rest->length ? length + strlen(mark) : length);
    return taken;
}

static const char *take_attribute(Xml *xml, const char *at, const char *end) {
    Text name;
    at = take_name(at, end, &name);
    while (at < end && *at != '"' && *at != '\'') {
        at++;
    }
    if (at == end) {
        return end;
    }
    const char *const close = skip_to(at + 1, end, *at);
    if (xml->count < XML_MOST_ATTRIBUTES) {
        xml->attributes[xml->count++] = (XmlAttribute){name, {at + 1, (size_t)(close - at - 1)}};
    }
    return close < end ? close + 1 : end;
}

/* Just past the bracket of the next tag that is no comment or declaration; NULL if there is none.
 */
static const char *find_tag(Text rest) {
    const char *const end = rest.start + rest.length;
    for (;;) {
        const char *const at = skip_to(rest.start, end, '<');
        if (end - at < 2) {
            return NULL;
        }
        if (at[1] != '!' && at[1] != '?') {
            return at + 1;
        }
        rest = (Text){at, (size_t)(end - at)};
        const char *const mark = text_starts_with(rest, "<![") ? "]]>" : ">";
        take_until(&rest, text_starts_with(rest, "<!--") ? "-->" : mark);
    }
}

bool xml_next(Xml *xml) {
    const char *const end = xml->rest.start + xml->rest.length;
    const char *at = find_tag(xml->rest);
    if (at == NULL) {
        return false;
    }
    xml->opens = *at != '/';
    xml->count = 0;
    at = take_name(at + !xml->opens, end, &xml->name);
    while (at < end && *at != '>') {
        at = ends_name(*at) ? at + 1 : take_attribute(xml, at, end);
    }
    if (at == end) {
        return false;
    }
    xml->closes = !xml->opens || at[-1] == '/';
    xml->rest = (Text){at + 1, (size_t)(end - at - 1)};
    return true;
}

/* Reads a character's number, which `last` ends. Gives the bytes that it takes with that, or 0. */
static size_t read_code(Text text, int base, char last, uint32_t *code) {
    char digits[12] = "";
    memcpy(digits, text.start, text.length < sizeof digits ? text.length : sizeof digits - 1);
    char *end = NULL;
    *code = (uint32_t)strtoul(digits, &end, base);
    return end > digits && *end == last ? (size_t)(end - digits) + 1 : 0;
}

/* The length of the entity or escape that the text starts with, or 0. */
static size_t read_escape(Text text, uint32_t *code) {
    static const struct {
        const char *entity;
        uint32_t code;
    } named[] = {{"&amp;", '&'}, {"&lt;", '<'}, {"&gt;", '>'}, {"&quot;", '"'}, {"&apos;", '\''}};
    for (size_t i = 0; i < COUNT_OF(named); i++) {
        if (text_starts_with(text, named[i].entity)) {
            *code = named[i].code;
            return strlen(named[i].entity);
        }
    }
    if (text_starts_with(text, "&#")) {
        const bool hexadecimal = text_starts_with(text, "&#x");
        const size_t lead = hexadecimal ? 3 : 2;
        const size_t length = read_code(text_after(text, lead), hexadecimal ? 16 : 10, ';', code);
        return length > 0 ? lead + length : 0;
    }
    const bool escape = text_starts_with(text, "_x") &&
                        read_code(text_after(text, 2), 16, '_', code) == strlen("000D_");
    return escape ? strlen("_x000D_") : 0;
}

void xml_decode(Text text, Buffer *out) {
    for (size_t at = 0; at < text.length;) {
        uint32_t code = 0;
        const bool special = text.start[at] == '&' || text.start[at] == '_';
        const size_t length = special ? read_escape(text_after(text, at), &code) : 0;
        if (length == 0) {
            at++;
            continue;
        }
        buffer_add(out, (Text){text.start, at});
        buffer_add_character(out, code);
        text = text_after(text, at + length);
        at = 0;
    }
    buffer_add(out, text);
}

void xml_take_text(Xml *xml, Buffer *out) {
    const char *const literal = "<![CDATA[";
    while (!xml->closes) {
        const Text rest = xml->rest;
        const char *const tag = skip_to(rest.start, rest.start + rest.length, '<');
        xml_decode((Text){rest.start, (size_t)(tag - rest.start)}, out);
        xml->rest = text_after(rest, (size_t)(tag - rest.start));
        if (!text_starts_with(xml->rest, literal)) {
            return;
        }
        xml->rest = text_after(xml->rest, strlen(literal));
        buffer_add(out, take_until(&xml->rest, "]]>"));
    }
}
