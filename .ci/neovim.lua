-- Drives the language server from Neovim, with the set-up that users get. Run as `nvim --clean -l .ci/neovim.lua`.

vim.cmd("filetype on")
dofile("editors/neovim/tracecheck.lua")
local folder = vim.fn.tempname()
vim.fn.mkdir(folder)
local function write(name, lines)
  vim.fn.writefile(lines, folder .. "/" .. name)
end
local function same(found, expected)
  assert(vim.deep_equal(found, expected), vim.inspect(found) .. "\nis not\n" .. vim.inspect(expected))
end
local function await(what, condition)
  assert(vim.wait(20000, condition, 10), "there never was " .. what .. ": " .. vim.inspect(vim.diagnostic.get(0)))
end
local function lines(buffer)
  return vim.api.nvim_buf_get_lines(buffer, 0, -1, false)
end
-- Puts the cursor on the first byte of a text in the line, and gives its column.
local function go(row, text)
  local column = assert(lines(0)[row]:find(text, 1, true)) - 1
  vim.api.nvim_win_set_cursor(0, { row, column })
  return column
end
local function ask(method, params)
  local _, response = next(assert(vim.lsp.buf_request_sync(0, method, params, 20000)))
  return assert(response.result, vim.inspect(response))
end
local function with_code(code)
  return vim.tbl_filter(function(one)
    return one.code == code
  end, vim.diagnostic.get(0))
end

write("tracecheck.json", { '{"trace": "inn.jsonl"}' })
write("inn.jsonl", {
  '{"time": 1, "type": "orders", "guest": "🧙 Odo", "dish": "pie"}',
  '{"time": 9, "type": "serves", "guest": "🧙 Odo"}',
})
write("terms.ttl", { 'define hungry(G) = orders(guest: G)  # 𝔥ungry' })
write("data.ttl", { "@prefix ex: <http://example.org/> ." })
write("props.ttl", {
  'import "terms.ttl"',
  'property Fed "🍺 𝒇ed":   forall G . always( hungry(G) -> eventually[ 0, 5 ] serves(guest:G))',
  'property Odo "🧙": hungry("🧙 Odo") @ first & eventually orders(guest: "🧙 Odo", dish: _)',
})

vim.cmd.edit(folder .. "/data.ttl")
assert(vim.bo.filetype ~= "tracecheck", "Turtle was taken over")
vim.cmd.edit(folder .. "/props.ttl")
same(vim.bo.filetype, "tracecheck")

-- An error, and its quick fix.
await("an error", function()
  return #with_code("syntax") == 1
end)
local error, arrow = with_code("syntax")[1], go(2, "->")
same({ error.lnum, error.col, error.end_col }, { 1, arrow, arrow + 2 })
vim.lsp.buf.code_action({
  apply = true,
  filter = function(action)
    return action.title == "Write `=>`"
  end,
})
await("a verdict", function()
  return #with_code("syntax") == 0 and #with_code("fails") == 1
end)
await("a hint for each property", function()
  return #vim.lsp.inlay_hint.get({ bufnr = 0 }) == 2
end)
local hints = vim.tbl_map(function(hint)
  return hint.inlay_hint.label
end, vim.lsp.inlay_hint.get({ bufnr = 0 }))
same(hints, { "✗ fails, 1 violation", "✓ holds" })

-- A completion from the trace.
local blank = go(3, "_)")
vim.api.nvim_buf_set_text(0, 2, blank, 2, blank + 1, { "p" })
vim.api.nvim_win_set_cursor(0, { 3, blank + 1 })
local offer = ask("textDocument/completion", vim.lsp.util.make_position_params(0, "utf-16"))[1]
vim.lsp.util.apply_text_edits({ offer.textEdit }, vim.api.nvim_get_current_buf(), "utf-16")
same(lines(0)[3], 'property Odo "🧙": hungry("🧙 Odo") @ first & eventually orders(guest: "🧙 Odo", dish: pie)')

-- A rename, which reaches a file that is not open.
go(3, "hungry")
vim.lsp.buf.rename("waiting")
await("a new name", function()
  return lines(0)[3]:find("waiting")
end)
same(lines(vim.fn.bufnr(folder .. "/terms.ttl")), { "define waiting(G) = orders(guest: G)  # 𝔥ungry" })

-- A format.
vim.lsp.buf.format({ timeout_ms = 20000 })
same(lines(0), {
  'import "terms.ttl"',
  'property Fed "🍺 𝒇ed":',
  "    forall G. always (waiting(G) => eventually[0,5] serves(guest: G))",
  'property Odo "🧙":',
  '    waiting("🧙 Odo") @ first & eventually orders(guest: "🧙 Odo", dish: pie)',
})
print("Neovim: an error, its fix, verdicts, a completion, a rename and a format are as expected\n")
