target_sources(weft_io PRIVATE array_view.cpp cell_block.cpp cell_set.cpp census.cpp grid_parts.cpp
               grid_set.cpp held_data.cpp site_set.cpp)
