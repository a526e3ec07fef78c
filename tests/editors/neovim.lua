-- Each step uses Neovim's own commands, and looks at what its user would see.
local passed = 0

local function expect(what, condition)
  assert(vim.wait(30000, condition, 5), "Neovim never showed " .. what)
  passed = passed + 1
end

local function line(number)
  return vim.fn.getline(number)
end

local function move_to(word)
  vim.api.nvim_win_set_cursor(0, { 4, line(4):find(word, 1, true) - 1 })
end

vim.cmd.edit("main.cf")
local main = vim.api.nvim_get_current_buf()
expect("a client", function()
  return #vim.lsp.get_clients({ bufnr = main, name = "floe" }) == 1
end)

vim.fn.setline(5, 'std::print([r"🚀", uplink.mut])')
expect("a diagnostic on `mut`", function()
  local found = vim.diagnostic.get(main)[1]
  return found and found.lnum == 4 and line(5):sub(found.col + 1, found.end_col) == "mut"
end)

vim.fn.setline(5, "size = uplink.m")
local wait_for_menu = function()
  vim.wait(30000, function()
    return vim.fn.pumvisible() == 1 or line(5) == "size = uplink.mtu"
  end, 5)
end
vim.keymap.set("i", "<F2>", wait_for_menu)
vim.api.nvim_feedkeys(vim.keycode("5GA<C-x><C-o><F2><Esc>"), "mtx", false)
expect("the completion `mtu`", function()
  return line(5) == "size = uplink.mtu"
end)
expect("an end to the diagnostic", function()
  return #vim.diagnostic.get(main) == 0
end)

expect("a colour for `Port`", function()
  local token = (vim.lsp.semantic_tokens.get_at_pos(main, 2, line(3):find("Port") - 1) or {})[1]
  return token and token.type == "class"
end)

move_to("name")
vim.lsp.buf.definition()
expect("the definition of `name`", function()
  return vim.fn.expand("%:t") == "_init.cf" and vim.fn.line(".") == 2
end)

vim.cmd.buffer(main)
move_to("name")
vim.lsp.buf.rename("label")
expect("the rename in both files", function()
  return line(3) == 'uplink = net::Port(label="eth0")'
    and line(4) == 'std::print([r"🚀", uplink.label])'
    and vim.fn.getbufoneline("_init.cf", 2) == "    string label"
end)

vim.cmd("silent wall")
local compiled = vim.system({ "floe", "compile" }):wait()
assert(compiled.code == 0, compiled.stderr)
io.write(passed, " passed, 0 failed\n")
