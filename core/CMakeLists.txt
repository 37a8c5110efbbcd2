pixref_library(core)
