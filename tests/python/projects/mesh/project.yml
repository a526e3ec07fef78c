name: mesh
description: A NetBird account, whose objects refer to each other by facts.
modulepath: libs
