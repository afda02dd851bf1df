-- The start of each tool. A tool is no part of the kernel: it is loaded for one message and then
-- forgotten. A save holds the kernel of the rheum that wrote it, and so is still served by today's tools.
-- That is why the kernel's locals are reached by their names, which therefore must not change.

local _G, debug = _ENV, _ENV["rheum tool"]
local getinfo, getmetatable, getupvalue = debug.getinfo, debug.getmetatable, debug.getupvalue

local function upvalue_slot(body, wanted)
  for slot = 1, getinfo(body, "u").nups do
    if getupvalue(body, slot) == wanted then return slot end
  end
end

local function upvalue(body, name)
  local _, value = getupvalue(body, upvalue_slot(body, name))
  return value
end

local serve = upvalue(_G["rheum serve"], "serve")
local kernel = upvalue(serve.start, "kernel")

-- The globals that are not the game's own, as they were before the game could replace any.
local given = upvalue(upvalue(kernel.load_game, "give_names"), "given")
local next, rawequal, rawget, rawlen, rawset, type =
  given.next, given.rawequal, given.rawget, given.rawlen, given.rawset, given.type
local format, sub = given.string.format, given.string.sub

-- What is asked of this tool, by the message's kind.
local tool = {}
_G["rheum tool"] = function(message) return tool[message.kind](message) end

