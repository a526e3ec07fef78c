name: firewall
description: VyOS routers whose rules and bridge members are deployed in the order of their relations.
modulepath: libs
