name: webshop
description: Web servers behind a load balancer.
modulepath: []
