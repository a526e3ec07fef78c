name: webhooks
description: REST calls in resource sets, and a class diagram from an export plugin.
modulepath: libs
