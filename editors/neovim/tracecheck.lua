-- For Neovim 0.10 or later. Copy it to ~/.config/nvim/plugin/.

local statements = vim.split(
  "import version const sort define property group interlevel absent allow read clock given rule persist closed narrate "
    .. "action infer plan",
  " "
)

-- `.ttl` is RDF Turtle's extension too, so a file is known by its first statement.
---@param buffer integer
---@return boolean
local function has_properties(buffer)
  for _, line in ipairs(vim.api.nvim_buf_get_lines(buffer, 0, 500, false)) do
    if line:find("^%s*[^%s#]") then
      return vim.list_contains(statements, line:match("^%s*(%l+)[%s(]"))
    end
  end
  return false
end

vim.api.nvim_create_autocmd({ "BufWinEnter", "BufWritePost", "InsertLeave" }, {
  pattern = "*.ttl",
  callback = function(event)
    if vim.bo[event.buf].filetype ~= "tracecheck" and has_properties(event.buf) then
      vim.bo[event.buf].filetype = "tracecheck"
    end
  end,
  nested = true,
})

vim.api.nvim_create_autocmd("FileType", {
  pattern = "tracecheck",
  callback = function(event)
    vim.bo[event.buf].commentstring = "# %s"
    vim.lsp.start({
      name = "tracecheck",
      cmd = { "tracecheck", "lsp" },
      root_dir = vim.fs.root(event.buf, { "tracecheck.json", ".git" }) or vim.fs.dirname(vim.api.nvim_buf_get_name(event.buf)),
      settings = { tracecheck = { trace = vim.g.tracecheck_trace or "" } },
      on_attach = function(_, buffer)
        vim.lsp.inlay_hint.enable(true, { bufnr = buffer })
      end,
    }, { bufnr = event.buf })
  end,
})
