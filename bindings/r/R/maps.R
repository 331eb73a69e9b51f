# spdep's neighbours and sf's shapes, as the tables of links and centroids that the core takes.

ROW_ID <- ".place" # nolint: object_name_linter.

links_table <- function(neighbours, ids, weights = NULL) {
    neighbours <- lapply(neighbours, function(others) others[others > 0])
    islands <- lengths(neighbours) == 0
    neighbours[islands] <- NA_integer_
    links <- data.frame(from = rep(ids, lengths(neighbours)), to = ids[unlist(neighbours)])
    if (!is.null(weights)) links$weight <- unlist(replace(weights, islands, NA_real_))
    links
}

weights_table <- function(weights, ids) {
    neighbours <- neighbours_of(weights)
    if (is.null(ids)) ids <- attr(neighbours, "region.id")
    links_table(neighbours, if (is.null(ids)) seq_along(neighbours) else ids,
                if (inherits(weights, "listw")) weights$weights)
}

# As the tools do, it takes centroids and contiguity in the plane of the coordinates.
map_tables <- function(shapes, ids) {
    first <- !duplicated(ids)
    degrees <- isTRUE(sf::st_is_longlat(shapes))
    flat <- sf::st_set_crs(shapes[first], NA)
    places <- sf::st_coordinates(sf::st_centroid(flat))
    map <- data.frame(ids[first], places[, 1], places[, 2])
    names(map) <- c("id", if (degrees) c("longitude", "latitude") else c("x", "y"))
    if (!all(sf::st_dimension(flat) %in% 2)) return(list(map = map))
    touching <- sf::st_intersects(flat)
    list(map = map, weights = links_table(Map(setdiff, touching, seq_along(touching)), map$id))
}

shape_ids <- function(table, unit) {
    if (length(unit) != 1 || !unit %in% names(table)) {
        fail("name one column with `unit`, which holds the ids of the map's units")
    }
    table[[unit]]
}

neighbours_of <- function(weights) {
    if (inherits(weights, "listw")) weights$neighbours else weights
}

# spdep names its units by the rows' names unless it is told otherwise, and then they are in the order of the rows.
ids_by_row <- function(weights, data, unit) {
    named <- as.character(attr(neighbours_of(weights), "region.id"))
    ids <- if (length(unit) == 1 && is.data.frame(data)) data[[unit]]
    if (identical(named, rownames(data)) && !anyDuplicated(ids) && !all(as.character(ids) %in% named)) ids
}

# Without `unit`, R's convention holds: neighbours and shapes are in the order of the rows.
row_places <- function(data, weights) {
    if (inherits(data, "sf")) {
        shapes <- sf::st_as_binary(sf::st_geometry(data), hex = TRUE)
        places <- match(shapes, unique(shapes))
    } else {
        places <- seq_len(NROW(data))
    }
    if (!inherits(weights, "nb")) return(places)
    count <- length(neighbours_of(weights))
    if (count == NROW(data)) return(seq_len(count))
    if (count != max(0, places)) {
        fail("`weights` has another number of units than `data`; name the column of its ids with `unit`")
    }
    places
}

# An sf object gives its own places, and to mask() the neighbours for blocks.
uses_shapes <- function(operation, data, arguments) {
    if (!inherits(data, "sf")) return(FALSE)
    if (operation == "mask") return(length(find_layout(data, arguments)$time) == 0)
    is.null(arguments$map) && is.null(arguments$coords)
}

run_on_map <- function(operation, data, arguments) {
    if (is.matrix(arguments$weights)) fail("`weights` is a matrix; pass it through spdep::mat2listw()")
    listed <- inherits(arguments$weights, "nb")
    shaped <- uses_shapes(operation, data, arguments)
    by_row <- (shaped || listed) && !is.null(data) && is.null(arguments$unit)
    model <- core_model(arguments$formula, data, with_outcome = FALSE)
    arguments$formula <- model$formula
    extra <- as.list(model$columns)
    if (by_row) {
        extra[[ROW_ID]] <- row_places(data, arguments$weights)
        arguments$unit <- ROW_ID
    }
    if (listed) {
        ids <- if (by_row) unique(extra[[ROW_ID]]) else ids_by_row(arguments$weights, data, arguments$unit)
        arguments$weights <- weights_table(arguments$weights, ids)
    }
    tables <- if (shaped && nrow(data) > 0 && (operation != "mask" || identical(arguments$scheme, "block"))) {
        map_tables(sf::st_geometry(data), if (by_row) extra[[ROW_ID]] else shape_ids(data, arguments$unit))
    } else if (inherits(arguments$map, "sf")) {
        map_tables(sf::st_geometry(arguments$map), shape_ids(arguments$map, c(arguments$unit, "id")[1]))
    }
    if (!is.null(arguments$weights)) tables$weights <- NULL
    if (operation == "mask") tables$map <- NULL
    arguments[names(tables)] <- tables
    if (operation == "simulate") return(new_frame(lapply(call_core(operation, NULL, arguments), plain_column)))
    run_filter(operation, data, arguments, extra)
}
