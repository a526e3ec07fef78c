name: cloud
description: OpenStack projects, each with a user, a quota and a network.
modulepath: libs
