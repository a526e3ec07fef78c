# It uses the `floe` of the active environment, where the project's modules are installed too. It
# checks the whole project or module at each commit, since a change to one file breaks others.
- id: floe-check
  name: floe check
  description: Find the mistakes in an Inmanta project or module without running it.
  entry: floe check
  language: system
  pass_filenames: false
  always_run: true
