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
    neighbours <- if (inherits(weights, "listw")) weights$neighbours else weights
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

# Without `unit`, R's convention holds: neighbours and shapes are in the order of the rows.
run_on_map <- function(operation, data, arguments) {
    listed <- inherits(arguments$weights, "nb")
    shaped <- operation == "impute-spatial" && inherits(data, "sf") && is.null(arguments$map) &&
        is.null(arguments$coords)
    extra <- list()
    if (shaped && is.null(arguments$unit)) {
        shapes <- sf::st_as_binary(sf::st_geometry(data), hex = TRUE)
        extra[[ROW_ID]] <- match(shapes, unique(shapes))
    } else if (listed && !is.null(data) && is.null(arguments$unit)) {
        extra[[ROW_ID]] <- seq_len(NROW(data))
    }
    if (length(extra) > 0) arguments$unit <- ROW_ID
    if (listed) {
        count <- length(if (inherits(arguments$weights, "listw")) arguments$weights$neighbours else arguments$weights)
        if (length(extra) > 0 && count != max(0, extra[[ROW_ID]])) {
            fail("`weights` has another number of units than `data`; name the column of its ids with `unit`")
        }
        arguments$weights <- weights_table(arguments$weights, if (length(extra) > 0) seq_len(count))
    }
    tables <- if (shaped && nrow(data) > 0) {
        map_tables(sf::st_geometry(data), if (length(extra) > 0) extra[[ROW_ID]] else shape_ids(data, arguments$unit))
    } else if (inherits(arguments$map, "sf")) {
        map_tables(sf::st_geometry(arguments$map), shape_ids(arguments$map, c(arguments$unit, "id")[1]))
    }
    if (!is.null(arguments$weights)) tables$weights <- NULL
    arguments[names(tables)] <- tables
    if (operation == "simulate") return(new_frame(lapply(call_core(operation, NULL, arguments), plain_column)))
    run_filter(operation, data, arguments, extra)
}
