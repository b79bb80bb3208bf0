target_sources(weft_io PRIVATE extracted.cpp extracted_header.cpp geometry.cpp open_hemelb.cpp)
