name: servers
description: Package repositories, packages, keys and files on Debian and Red Hat hosts.
modulepath: libs
