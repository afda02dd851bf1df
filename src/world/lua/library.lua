-- What a game's Lua can use. The commands come from the engine's table, by way of the manifest.

local kernel = _G["rheum kernel"]
local _G, error, getmetatable, ipairs, load, next, rawget, select, setmetatable, tostring, type =
  _G, error, getmetatable, ipairs, load, next, rawget, select, setmetatable, tostring, type
local concat, pack, unpack = table.concat, table.pack, table.unpack
local format, gsub, match, sub = string.format, string.gsub, string.match, string.sub
local floor, tointeger = math.floor, math.tointeger
local ask, getinfo = kernel.ask, debug.getinfo

local TICKS_PER_SECOND, MOST_NESTED, MOST_SHOWN = 60, 8, 20

local function hyphenated(name) return (gsub(name, "_", "-")) end
local function underscored(name) return (gsub(name, "%-", "_")) end
local function fail(...) error(format(...), 0) end

---- Values

local Object, Name, Point, Task = {}, {}, {}, {}
local objects, names, fields = {}, {}, {} -- by name, by object, and what authors have put in each
local commands = {}
kernel.fields = fields

local function point(x, y) return setmetatable({ x = x, y = y }, Point) end
function Point.__add(a, b) return point(a.x + b.x, a.y + b.y) end
function Point.__sub(a, b) return point(a.x - b.x, a.y - b.y) end
function Point.__eq(a, b) return a.x == b.x and a.y == b.y end
function Point.__tostring(it) return format("%s,%s", it.x, it.y) end

function kernel.name(text) return setmetatable({ text }, Name) end
function Name.__tostring(it) return it[1] end

function kernel.import(value)
  if type(value) ~= "table" then return nil end
  local kind, content = next(value)
  if kind == "name" then return objects[content] or content end
  if kind == "point" then return point(content[1], content[2]) end
  if kind == "colour" then return format("#%02x%02x%02x", unpack(content)) end
  if kind ~= "list" then return content end
  local items = {}
  for number, item in ipairs(content) do items[number] = kernel.import(item) end
  return items
end

local function whole(number)
  local rounded = tointeger(floor(number + 0.5))
  return rounded and rounded >= -0x80000000 and rounded <= 0x7FFFFFFF and rounded or nil
end

-- Gives nil for what the engine has no kind of value for.
local function exported(value, depth)
  local kind, class = type(value), getmetatable(value)
  if kind == "nil" then return "nothing" end
  if kind == "boolean" then return { truth = value } end
  if kind == "string" then return { text = value } end
  if kind == "number" then return whole(value) and { number = whole(value) } end
  if names[value] then return { name = names[value] } end
  if class == Name then return { name = value[1] } end
  if kind ~= "table" or depth > MOST_NESTED then return nil end
  if type(value.x) == "number" and type(value.y) == "number" then
    return whole(value.x) and whole(value.y) and { point = { whole(value.x), whole(value.y) } }
  end
  local items = {}
  for key, item in next, value do
    if math.type(key) ~= "integer" or key < 1 or key > #value then return nil end
    items[key] = exported(item, depth + 1)
    if not items[key] then return nil end
  end
  return { list = items }
end

function kernel.export(value, is_lenient)
  return exported(value, 1) or is_lenient and "nothing"
    or fail("the engine has no value like %s", kernel.words(value))
end

-- As a debugger shows it.
function kernel.words(value, depth)
  local kind, class = type(value), getmetatable(value)
  if kind == "string" then return (gsub(format("%q", value), "\\\n", "\\n")) end
  if kind == "function" or kind == "thread" then return kind end
  if kind ~= "table" or class == Object or class == Point or class == Name or class == Task then
    return tostring(value)
  end
  if (depth or 0) >= 2 then return "{…}" end
  local parts = {}
  for key, item in next, value do
    if #parts == MOST_SHOWN then parts[#parts + 1] = "…" break end
    local label = key == #parts + 1 and "" or (type(key) == "string" and key or kernel.words(key, 2)) .. " = "
    parts[#parts + 1] = label .. kernel.words(item, (depth or 0) + 1)
  end
  return "{" .. concat(parts, ", ") .. "}"
end

local function export_all(...)
  local values = pack(...)
  for number = 1, values.n do values[number] = kernel.export(values[number]) end
  values.n = nil
  return values
end

local function command(name, ...)
  return ask { kind = "command", name = name, arguments = export_all(...) }
end

---- What the files declare while they load

local manifest, declared, patching
local script_names = {} -- by function

local function loading(what)
  return declared or fail("%s can be declared only while the game's files load", what)
end

local function known(kind, name, among)
  name = names[name] or name
  if type(name) ~= "string" then fail("expected %s, found %s", kind, kernel.words(name)) end
  for _, other in ipairs(among) do
    if other == name or other == hyphenated(name) then return other end
  end
  fail("expected %s, but nothing is called `%s`", kind, name)
end

-- One or a list, or "anything".
local function all_known(kind, given, among)
  local list = {}
  for number, name in ipairs(type(given) == "table" and not names[given] and given or { given }) do
    list[number] = name == "anything" and name or known(kind, name, among)
  end
  return list
end

local function declare(title, role, body)
  local functions = loading("a handler").functions
  local info = type(body) == "function" and getinfo(body, "S")
  if not info then fail("expected a function for `%s`, found %s", title, kernel.words(body)) end
  -- An event may have many listeners, but a patch's take the place of the game's.
  local place = { file = sub(info.source, 2), line = math.max(info.linedefined, 0) }
  local unique, count = title, 1
  for number = #functions, 1, -1 do
    local other = functions[number]
    if other.plain_title == title then
      if role.kind == "listener" and other.patching == patching then
        count = count + 1
        unique = format("%s (%d)", title, count)
      else
        table.remove(functions, number)
      end
    end
  end
  kernel.functions[unique], kernel.titles[body] = body, title
  functions[#functions + 1] = {
    title = unique, role = role, place = place, last_line = math.max(info.lastlinedefined, 0),
    plain_title = title, patching = patching,
  }
end

local function listen(room, event, body)
  local role = { kind = "listener", event = known("an event", event, manifest.events), room = room }
  declare((room and room .. ": " or "") .. "on " .. event, role, body)
end

local function handle(thing, verbs, partners, body)
  local role = {
    kind = "handler",
    thing = known("an actor or an object", thing, manifest.things),
    verbs = all_known("a verb", verbs, manifest.verbs),
    partners = all_known("an actor or an object", partners, manifest.things),
  }
  local with = #role.partners > 0 and " with " .. concat(role.partners, ", ") or ""
  declare(role.thing .. ": verb " .. concat(role.verbs, ", ") .. with, role, body)
end

---- Actors, objects and rooms

local methods = {}
function methods.verb(thing, verbs, body) handle(thing, verbs, {}, body) end
function methods.verb_with(thing, verbs, partners, body) handle(thing, verbs, partners, body) end
function methods.on(room, event, body) listen(known("a room", room, manifest.rooms), event, body) end

function Object.__tostring(object) return names[object] end

function Object.__index(object, key)
  local own = fields[names[object]][key]
  if own ~= nil or type(key) ~= "string" then return own end
  if key == "name" then return names[object] end
  if methods[key] then return methods[key] end
  if manifest.commands[key] then return commands[key] end
  if manifest.commands[key .. "_of"] then return command(key .. "_of", object) end
end

function Object.__newindex(object, key, value)
  if type(key) == "string" and manifest.commands["set_" .. key] then
    command("set_" .. key, object, value)
  elseif type(key) == "string" and manifest.commands[key .. "_of"] then
    command(key .. "_of", object, value == nil and "" or value)
  else
    fields[names[object]][key] = value
  end
end

---- Tasks

local handles = setmetatable({}, { __mode = "v" })
local closures, closure_of, last_closure = {}, {}, 0

local function task_handle(number, script)
  handles[number] = handles[number] or setmetatable({ number = number, script = script }, Task)
  return handles[number]
end

local function all_tasks()
  local tasks = {}
  for place, entry in ipairs(command("all_tasks")) do
    tasks[place] = task_handle(entry[1], names[entry[2]] or entry[2])
  end
  return tasks
end

-- A handle, or every task that was started with a function or a script's name.
local function tasks_of(which)
  if type(which) == "string" then which = rawget(_G, underscored(which)) or hyphenated(which) end
  local found, name = {}, script_names[which] or which
  for _, task in ipairs(all_tasks()) do
    local is_meant = task == which or task.script == name or closure_of[task.number] == which
    if which ~= nil and is_meant then found[#found + 1] = task end
  end
  return found
end

local library = { point = point, name = kernel.name, leave = kernel.name "leave" }

function library.start_script(body, ...)
  local name = type(body) == "string" and hyphenated(body) or script_names[body]
  local arguments = pack(...)
  local is_plain = type(body) == "string" or name and (
    getinfo(body, "u").isvararg or getinfo(body, "u").nparams == arguments.n)
  for number = 1, arguments.n do
    local value = arguments[number]
    -- A table would be copied, and a fraction rounded.
    local is_exact = names[value] or type(value) ~= "table" and math.type(value) ~= "float"
    is_plain = is_plain and (type(body) == "string" or getinfo(body, "S").source == "=rheum"
      or is_exact and exported(value, 1))
  end

  if is_plain then
    command("start_script", name, ...)
  elseif type(body) == "function" then
    last_closure = last_closure + 1
    closures[last_closure] = function() return body(unpack(arguments, 1, arguments.n)) end
    command("start_closure", last_closure)
  else
    fail("start_script needs a function or a script's name, and is given %s", kernel.words(body))
  end
  local tasks, kept = all_tasks(), {}
  for _, task in ipairs(tasks) do kept[task.number] = closure_of[task.number] end
  closure_of = kept
  closure_of[tasks[#tasks].number] = not is_plain and body or nil
  return tasks[#tasks]
end

kernel.functions["<closure>"] = function(number)
  local body = closures[number]
  closures[number] = nil
  body()
end

function library.stop_script(which)
  local own, stops_itself = command("this_task"), false
  for _, task in ipairs(tasks_of(which)) do
    if task.number == own then stops_itself = true else command("stop_task", task.number) end
  end
  if stops_itself then command("stop_task", own) end
end

function library.wait_for_script(which)
  for _, task in ipairs(tasks_of(which)) do command("wait_for_task", task.number) end
end

function library.is_running(which) return #tasks_of(which) > 0 end
function library.this_task() return task_handle(command("this_task")) end

function library.tasks()
  local tasks, place = all_tasks(), 0
  return function()
    place = place + 1
    return tasks[place]
  end
end

Task.__index = { stop = library.stop_script, wait = library.wait_for_script, is_running = library.is_running }
function Task.__tostring(task) return "task " .. task.number end

---- What the language has words for

function library.seconds(count) return floor(count * TICKS_PER_SECOND + 0.5) end
function library.on(event, body) listen(nil, event, body) end

function library.otherwise(verb, body)
  local role = { kind = "fallback", verb = known("a verb", verb, manifest.verbs) }
  declare(role.verb .. ": otherwise", role, body)
end

function library.wait_until(is_so)
  while not is_so() do command("break_here") end
end

local command_names = {}
function library.meanwhile(body, ...)
  local name = command_names[body] or fail("meanwhile needs a command such as walk or say")
  ask { kind = "command", name = name, arguments = export_all(...), is_meanwhile = true }
end

local CONTROL = setmetatable({}, { __close = function() command("give_control") end })

function library.cut_scene(body, ...)
  command("take_control")
  local _ <close> = CONTROL
  return body(...)
end

local function converse(choices, owner)
  while true do
    for number, choice in ipairs(choices) do
      if not choice.when or choice.when() then
        local id = choice.once and kernel.name(format("%s/%s", choices.id or owner, choice[1])) or nil
        command("offer_choice", number, choice[1], id)
      end
    end
    command("wait_for_choice")
    local choice = choices[command("chosen") or 0]
    if not choice then return end
    if not choice.silently then command("say", nil, choice[1]) end
    local body = choice[2]
    if body == library.leave or body and body() == library.leave then return end
  end
end

function library.dialogue(choices)
  local caller = getinfo(2, "S")
  library.cut_scene(converse, choices, caller and match(caller.source, "^@(.*)") or "lua")
end

library.story = setmetatable({}, {
  __index = function(_, name)
    if declared then return kernel.import(declared.values[hyphenated(name)]) end
    return ask { kind = "get", variable = hyphenated(name) }
  end,
  __newindex = function(_, name, value)
    name, value = hyphenated(name), kernel.export(value)
    if declared then declared.values[name] = value return end
    ask { kind = "set", variable = name, value = value }
  end,
})

---- Lua's own library, as far as it has to differ

local modules = {}

local function run_file(path)
  local code, problem = load(manifest.files[path], "@" .. path, "t")
  if not code then error(problem, 0) end
  return code()
end

function library.require(name)
  local stem = gsub(gsub(name, "%.lua$", ""), "%.", "/")
  local path = manifest.files[stem .. ".lua"] and stem .. ".lua" or stem .. "/init.lua"
  if not manifest.files[path] then fail("the game has no file %s.lua", stem) end
  if modules[path] == nil then
    modules[path] = true
    local result = run_file(path)
    modules[path] = result == nil or result
  end
  return modules[path]
end

function library.dofile(path)
  if not manifest.files[path] then fail("the game has no file %s", path) end
  return run_file(path)
end

function library.load(text, name, _, ...) return load(text, name, "t", ...) end

function library.print(...)
  local parts = pack(...)
  for number = 1, parts.n do parts[number] = tostring(parts[number]) end
  if not declared then command("log", concat(parts, " ")) end
end

-- The story's own series, which saves keep and `solve` can vary.
function math.random(low, high)
  if not low then return command("random", 0, 0x3FFFFFFF) / 0x40000000 end
  return command("random", high and low or 1, high or low)
end

-- A merge sort. Unlike Lua's own, it lets `is_before` ask the engine things.
function table.sort(list, is_before)
  is_before = is_before or function(a, b) return a < b end
  local count, width = #list, 1
  while width < count do
    for start = 1, count - width, 2 * width do
      local left, taken, right = table.move(list, start, start + width - 1, 1, {}), 1, start + width
      local last = math.min(start + 2 * width - 1, count)
      for place = start, last do
        if taken > width then break end
        if right <= last and is_before(list[right], left[taken]) then
          list[place], right = list[right], right + 1
        else
          list[place], taken = left[taken], taken + 1
        end
      end
    end
    width = 2 * width
  end
end

_G.debug, _G.loadfile, _G.warn, _G["rheum kernel"], string.dump, math.randomseed = nil

---- Loading

function kernel.end_loading() declared = nil end

local given = {} -- the globals that are not the game's own, by name
kernel.is_given, kernel.titles = {}, setmetatable({}, { __mode = "k" })

local function give(name, value)
  if rawget(_G, name) == given[name] then _G[name] = value end
  given[name] = value
  if value ~= _G then kernel.is_given[value] = name end
end

for name, value in next, _G do given[name] = value end
for name, value in next, given do give(name, value) end
library.things, library.rooms = {}, {}
for name, value in next, library do give(name, value) end

local function give_names()
  for name in next, manifest.commands do
    commands[name] = commands[name] or library[name] or function(...) return command(name, ...) end
    command_names[commands[name]] = name
    give(name, commands[name])
  end
  local function offer(name, value)
    name = underscored(name)
    local class = getmetatable(given[name])
    if given[name] == nil or class == Object or script_names[given[name]] then
      give(name, value)
    end
  end
  for _, kind in ipairs { "things", "rooms" } do
    for _, name in ipairs(manifest[kind]) do
      objects[name], fields[name] = objects[name] or setmetatable({}, Object), fields[name] or {}
      names[objects[name]], library[kind][name] = name, objects[name]
      kernel.is_given[objects[name]] = name
      offer(name, objects[name])
    end
  end
  for _, name in ipairs(manifest.scripts) do
    local function call(...) return ask { kind = "call", script = name, arguments = export_all(...) } end
    script_names[call] = name
    offer(name, call)
  end
end

-- Every function that the game has made a global is a script, to either language.
local function declare_scripts()
  local own = {}
  for name, body in next, _G do
    local is_own = type(body) == "function" and sub(getinfo(body, "S").source, 1, 1) == "@"
    if is_own and type(name) == "string" and match(name, "^[%a_][%w_]*$") then own[#own + 1] = name end
  end
  table.sort(own)
  for _, name in ipairs(own) do
    local body = _G[name]
    local info = getinfo(body, "u")
    if name == "BOOT" then
      declare("function BOOT", { kind = "listener", event = "start" }, body)
    elseif not info.isvararg and not manifest.is_reserved[hyphenated(name)] then
      script_names[body] = hyphenated(name)
      declare("function " .. name, { kind = "script", name = hyphenated(name), parameters = info.nparams }, body)
    end
  end
end

function kernel.load_game(new_manifest)
  manifest, modules, declared = new_manifest, {}, { functions = {}, values = {} }
  give_names()
  for number, path in ipairs(manifest.entries) do
    patching = number
    run_file(path)
  end
  declare_scripts()
  declare("<closure>", { kind = "closure" }, kernel.functions["<closure>"])

  local variables = {}
  for name, value in next, declared.values do variables[#variables + 1] = { name, value } end
  return { kind = "loaded", functions = declared.functions, variables = variables }
end
