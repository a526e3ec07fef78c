name: published
modulepath: libs
downloadpath: libs
