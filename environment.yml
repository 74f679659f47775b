# Everything that the build and the tests need, without root and without the system's packages:
#   micromamba create --file environment.yml && micromamba activate lanesmith
name: lanesmith
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cxx-compiler
  - c-compiler
  - cmake >=3.25
  - ninja
  - libz3
  - tbb-devel
  - nlohmann_json
  - cli11
  - fmt
  - mimalloc
  # Reading and writing CCE and Ascend C.
  - clangdev 19.*
  - llvmdev 19.*
  # The tests.
  - catch2
  - git
  - python >=3.11
  - pytest
  - pytest-xdist
