name: vault
modulepath: libs
downloadpath: libs
