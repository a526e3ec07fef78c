name: dns
modulepath: libs
downloadpath: libs
