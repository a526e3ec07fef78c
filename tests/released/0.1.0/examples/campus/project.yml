name: campus
description: A campus network, with typedefs, inheritance and indexes.
modulepath: []
