/* The matrix product on which all of the method's algebra rests. */
#ifndef LACUNA_METHODS_JOINT_PRODUCT_H
#define LACUNA_METHODS_JOINT_PRODUCT_H

#include <stddef.h>

enum { PANEL_ROWS = 6 }; /* the rows of C that are computed at once */

/* C += scale A B. B and C are stored by rows, and A either way. */
typedef struct {
    size_t rows;
    size_t columns;
    size_t depth;
    double scale;
    const double *a;
    size_t a_down;   /* the distance between two rows of A */
    size_t a_across; /* and between two columns */
    const double *b;
    size_t b_down;
    double *c;
    size_t c_down;
} Product;

void product_add(Product product);

#endif
