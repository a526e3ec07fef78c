name: editors
modulepath: libs
