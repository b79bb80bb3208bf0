# All that a build needs, for machines without root; see docs/install.md.
name: weft
channels:
  - conda-forge
  - nodefaults
dependencies:
  - c-compiler
  - cxx-compiler
  - cmake >=3.25
  - ninja
  - pkg-config
  # To use the cluster's own MPI, take a build that is only a placeholder: mpich=*=external_*
  - mpich
  - tbb-devel
  - fmt
  - nlohmann_json
  - cli11
  - libboost-devel
  - openssl >=3
  - fast_float
  - pugixml
  - isa-l
  - bzip2
  - lz4-c
  - liblzma-devel
  - zlib
  - libjpeg-turbo
  - libpng
  - freetype
  - font-ttf-dejavu-sans-mono
  # Optional: TIFF, DICOM, VTKHDF, Exodus II and movies. cgns can hold all else at old versions.
  - libtiff
  - expat
  - dcmtk
  - charls
  - openjpeg
  - hdf5
  - libnetcdf
  - ffmpeg
  # The Python package
  - python >=3.11
  - numpy
  - mpi4py
  - pybind11
  - pip
