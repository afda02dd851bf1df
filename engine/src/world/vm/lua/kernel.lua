-- The Lua end of protocol.rs: runs each task's coroutine, and passes on what it asks of the engine.
-- The other files here build what authors use on top of this. tools/ reaches some locals by name.

local _G, error, load, next, select, setmetatable, tostring, type =
  _G, error, load, next, select, setmetatable, tostring, type
local create, resume, status, yield =
  coroutine.create, coroutine.resume, coroutine.status, coroutine.yield
local getinfo, getlocal, getupvalue, setlocal, setupvalue =
  debug.getinfo, debug.getlocal, debug.getupvalue, debug.setlocal, debug.setupvalue
local concat, pack, unpack = table.concat, table.pack, table.unpack
local format, match, sub = string.format, string.match, string.sub
local byte, dump, gmatch, gsub = string.byte, string.dump, string.gmatch, string.gsub
local getmetatable = debug.getmetatable
local set_hook = _G["rheum set hook"]

local MAX_LOADING_BREATHS = 500 -- time slices, which the protocol calls breaths
local MAX_TRACED = 12

-- The other files add the rest to this table: converting values, and loading a game.
local kernel = { functions = {} }

-- What a yield is for: a request, or an author's coroutine. A time slice ends with neither.
local ASK, OWN = {}, {}

local coroutines = {} -- by task, and then by depth
local inner = setmetatable({}, { __mode = "k" }) -- the one that each has resumed
local hooked = setmetatable({}, { __mode = "k" })
-- Lua does not tell a coroutine's function until it has begun, nor where within a line it has stopped.
local bodies, resumes = setmetatable({}, { __mode = "k" }), setmetatable({}, { __mode = "k" })
local tells_lines = false

local function run(co, ...)
  if hooked[co] ~= tells_lines then
    set_hook(co, tells_lines)
    hooked[co] = tells_lines
  end
  resumes[co] = (resumes[co] or 0) + 1
  return resume(co, ...)
end

function kernel.ask(request)
  local answer = yield(ASK, request)
  if answer.Err then error(answer.Err, 0) end
  return kernel.import(answer.Ok)
end

-- An author's own coroutine may wait like any other code: what is for the engine is passed up.
local function relay(outer, co, is_fine, purpose, ...)
  if is_fine and status(co) ~= "dead" and purpose ~= OWN then
    return relay(outer, co, run(co, yield(purpose, ...)))
  end
  inner[outer] = nil
  if purpose == OWN then return true, ... end
  return is_fine, purpose, ...
end

local running = coroutine.running
function coroutine.resume(co, ...)
  if type(co) ~= "thread" or status(co) ~= "suspended" then return resume(co, ...) end
  local outer = running()
  inner[outer] = co
  return relay(outer, co, run(co, ...))
end

function coroutine.yield(...) return yield(OWN, ...) end

function coroutine.create(body)
  local co = create(body)
  bodies[co] = body
  return co
end

local create_own, resume_own = coroutine.create, coroutine.resume
function coroutine.wrap(body)
  local co = create_own(body)
  local function results(is_fine, ...)
    if not is_fine then error((...), 0) end
    return ...
  end
  return function(...) return results(resume_own(co, ...)) end
end

-- See the hook in machine.rs. This wrapper makes no tail call, so that its frame stays.
local protected = load([[
  local native = ...
  local function all(...) return ... end
  return function(...) return all(native(...)) end
]], "=protected")
pcall, xpcall = protected(pcall), protected(xpcall)

-- Code from before an edit may still be running. So each version of a file is a chunk with a name of
-- its own, and for an old one there is a list of where its lines are now.
local chunks, versions = {}, {}

function kernel.chunk_of(path)
  local name = versions[path] and path .. "#" .. versions[path] or path
  chunks[name] = chunks[name] or { file = path }
  return "@" .. name
end

local function follow_edit(path, moves)
  versions[path] = (versions[path] or 1) + 1
  for _, chunk in next, chunks do
    if chunk.file == path then
      local lines = {}
      for old, line in next, chunk.lines or moves do lines[old] = chunk.lines and moves[line] or line end
      chunk.lines = lines
    end
  end
end

local function place_in(name, line)
  local chunk = chunks[name]
  return chunk and { file = chunk.file, line = chunk.lines and chunk.lines[line] or line }
end

-- Where a function is defined; nil for a function that is not the game's own.
function kernel.place_of(body)
  local info = getinfo(body, "S")
  return place_in(sub(info.source, 2), info.linedefined)
end

-- The calls in the game's own files, the innermost first.
local function frames_of(co, most, frames)
  frames = frames or {}
  if inner[co] then frames_of(inner[co], most, frames) end
  local level = 0
  while #frames < most do
    local info = getinfo(co, level, "Sl")
    if not info then break end
    local place = info.currentline > 0 and place_in(sub(info.source, 2), info.currentline)
    if place then frames[#frames + 1] = { co = co, level = level, place = place } end
    level = level + 1
  end
  return frames
end

local function each_local(frame, visit)
  for slot = 1, 255 do
    local name, value = getlocal(frame.co, frame.level, slot)
    if not name then return end
    if sub(name, 1, 1) ~= "(" then visit(name, value, slot) end
  end
end

local function failure(co, problem)
  local trace = {}
  for number, frame in next, frames_of(co, MAX_TRACED) do trace[number] = frame.place end
  local text = type(problem) == "string" and problem or kernel.words(problem)
  local file, line, rest = match(text, "^([^\n]-):(%d+): (.*)")
  if file == "rheum" or file == "protected" or file == "<console>" then
    text = rest
  elseif chunks[file or false] then
    local place = place_in(file, line + 0)
    text = rest
    if not trace[1] or trace[1].file ~= place.file or trace[1].line ~= place.line then
      trace = { place, unpack(trace) }
    end
  end
  return { kind = "failed", text = text, trace = trace }
end

local function coroutine_at(key) return (coroutines[key.task] or {})[key.depth] end

local serve = {}

local function load_game(manifest)
  kernel.files, tells_lines = manifest.files, false
  local co = create(kernel.load_game)
  for _ = 1, MAX_LOADING_BREATHS do
    local is_fine, result = run(co, manifest)
    if not is_fine then return failure(co, result) end
    if status(co) == "dead" then return result end
    if result then
      return failure(co, "the game has not begun while its files load; do this in BOOT or a handler")
    end
  end
  return failure(co, "this has run too long while the game loads")
end

function serve.load(message)
  for path, moves in next, message.moves do follow_edit(path, moves) end
  local reply = load_game(message.manifest)
  kernel.end_loading()
  return reply
end

function serve.start(message)
  local alive = {}
  for _, task in next, message.alive do alive[task] = coroutines[task] end
  coroutines = alive

  local key, body, arguments = message.coroutine, kernel.functions[message["function"]], {}
  for number, value in next, message.arguments do arguments[number] = kernel.import(value) end
  local count = #message.arguments
  coroutines[key.task] = coroutines[key.task] or {}
  coroutines[key.task][key.depth] = create(function()
    return kernel.export(body(unpack(arguments, 1, count)), true)
  end)
  return { kind = "started" }
end

function serve.resume(message)
  local key = message.coroutine
  local co = coroutine_at(key)
  tells_lines = message.tells_lines
  local is_fine, purpose, request = run(co, message.answer)
  if status(co) == "dead" then
    coroutines[key.task][key.depth] = nil
    return is_fine and { kind = "returned", value = purpose } or failure(co, purpose)
  end

  local frames = frames_of(co, purpose == nil and tells_lines and 200 or 1)
  if purpose == OWN then
    request = { kind = "command", name = "break_here", arguments = {} }
  elseif purpose ~= ASK then
    request = tells_lines and { kind = "line", depth = #frames } or { kind = "breath" }
  end
  return { kind = "asks", place = frames[1] and frames[1].place, request = request }
end

function serve.inspect(message)
  local views = {}
  for number, frame in next, frames_of(coroutine_at(message.coroutine), 200) do
    local info, locals = getinfo(frame.co, frame.level, "nf"), {}
    each_local(frame, function(name, value) locals[#locals + 1] = { name, kernel.words(value) } end)
    local title = kernel.titles[info.func] or "function " .. (info.name or "?")
    views[number] = { title = title, place = frame.place, locals = locals }
  end
  return { kind = "frames", frames = views }
end

local WAITS = {
  ask_for_text = true, break_here = true, narrate = true, say = true, sleep_for = true,
  wait_for = true, wait_until = true, walk = true, yield = true,
}

-- Whether a coroutine could stop at two places within a line.
local function has_two_stops(place)
  local lines, text = gmatch(kernel.files[place.file] or "", "([^\n]*)\n?"), nil
  for _ = 1, place.line do text = lines() end
  local called = {}
  for name in gmatch(text or "", "([%w_]+)%s*[(\"']") do
    local key = WAITS[name] or name
    if called[key] then return true end
    called[key] = true
  end
  return false
end

function serve.describe(message)
  local parts, numbers, count = {}, {}, 0
  local describe

  local function describe_function(body)
    local info = getinfo(body, "Su")
    local is_ours = info.source == "=rheum"
    parts[#parts + 1] = format("%s:%d-%d", info.source, info.linedefined, info.lastlinedefined)
    if info.what ~= "C" and not is_ours and info.linedefined == info.lastlinedefined then
      parts[#parts + 1] = dump(body, true)
    end
    for slot = 1, info.nups do
      local _, value = getupvalue(body, slot)
      if not is_ours or type(value) == "thread" then describe(value) end
    end
  end

  -- A dialogue is resumed round and round, and is known by its offers.
  local function describe_calls(co, is_choosing)
    for _, frame in next, frames_of(co, 200) do
      parts[#parts + 1] = frame.place.file .. ":" .. frame.place.line
      if not is_choosing and has_two_stops(frame.place) then describe(resumes[frame.co]) end
      describe(getinfo(frame.co, frame.level, "f").func)
      for slot = 1, 255 do
        local name, value = getlocal(frame.co, frame.level, slot)
        if not name then break end
        if sub(name, 1, 1) ~= "(" or sub(name, 1, 4) == "(for" then describe(value) end
      end
    end
  end

  function describe(value)
    local kind = type(value)
    if kind ~= "table" and kind ~= "function" and kind ~= "thread" then
      parts[#parts + 1] = format("%q", value)
    elseif numbers[value] then
      parts[#parts + 1] = "#" .. numbers[value]
    elseif kernel.is_given[value] then
      parts[#parts + 1] = "#" .. kernel.is_given[value]
    elseif getmetatable(value) == kernel.Task then
      -- No two tasks ever have the same number.
      describe(value.script)
    else
      count = count + 1
      numbers[value] = count
      if kind == "table" then
        for key, item in next, value do describe(key); describe(item) end
        describe(getmetatable(value))
      elseif kind == "function" then
        describe_function(value)
      else
        describe(status(value))
        describe(bodies[value])
        describe_calls(value)
      end
      parts[#parts + 1] = ";"
    end
  end

  describe(_G)
  describe(kernel.functions)
  describe(kernel.fields)
  describe(kernel.modules)
  for _, task in next, message.tasks do
    for _, co in next, coroutines[task] or {} do describe_calls(co, task == message.choosing) end
  end
  return { kind = "description", text = (gsub(concat(parts, " "), "[\128-\255]", byte)) }
end

-- A line from the console. It sees the locals and upvalues of a call in a task that stands still.
kernel.functions["<console>"] = function(text, task, depth, call)
  local co = task and coroutine_at { task = task, depth = depth }
  local frame, holders = co and frames_of(co, 200)[call + 1], {}
  if frame then
    local body = getinfo(frame.co, frame.level, "f").func
    for slot = 1, getinfo(body, "u").nups do
      holders[getupvalue(body, slot)] = { getupvalue, setupvalue, { body, slot } }
    end
    each_local(frame, function(name, _, slot)
      holders[name] = { getlocal, setlocal, { frame.co, frame.level, slot } }
    end)
  end
  local scope = setmetatable({}, {
    __index = function(_, name)
      local holder = holders[name]
      if holder then return select(2, holder[1](unpack(holder[3]))) end
      return _G[name]
    end,
    __newindex = function(_, name, value)
      local holder = holders[name]
      if not holder then _G[name] = value return end
      local arguments = pack(unpack(holder[3]))
      arguments[arguments.n + 1] = value
      holder[2](unpack(arguments, 1, arguments.n + 1))
    end,
  })
  local question = load("return " .. text, "=<console>", "t", scope)
  local code, problem = question, nil
  if not code then code, problem = load(text, "=<console>", "t", scope) end
  if not code then error(problem, 0) end
  local results = pack(code())
  -- A command gives nil, which is not worth showing.
  if results.n == 1 and results[1] == nil and match(text, "[)\"'}]$") then return end
  for number = 1, results.n do results[number] = kernel.words(results[number]) end
  return results.n > 0 and kernel.name(concat(results, ", ")) or nil
end

_G["rheum serve"] = function(message) return serve[message.kind](message) end
_G["rheum set hook"], _G["rheum kernel"] = nil, kernel
