name: routers
description: A ring of VyOS routers that run OSPF.
modulepath: libs
