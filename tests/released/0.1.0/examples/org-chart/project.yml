name: org-chart
description: A tree that grows from its leaves, which needs a learned freeze order.
modulepath: []
