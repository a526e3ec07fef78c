name: demo
modulepath: libs
downloadpath: libs
pip:
  use_system_config: true
