-- Neovim takes `main.cf` for a Postfix file, so that name needs a rule of its own.
vim.filetype.add({ extension = { cf = "inmanta" }, filename = { ["main.cf"] = "inmanta" } })
vim.lsp.config("floe", {
  cmd = { "floe", "lsp" },
  filetypes = { "inmanta" },
  root_markers = { "project.yml", "module.yml", "setup.cfg" },
})
vim.lsp.enable("floe")
