-- Loads a game's files: gives them the commands and the game's names, and notes what they declare.

local kernel = _G["rheum kernel"]
local getmetatable, ipairs, next = getmetatable, ipairs, next
local rawget, setmetatable, type = rawget, setmetatable, type
local concat, format, match, sub = table.concat, string.format, string.match, string.sub
local getinfo = debug.getinfo
local ask, command, export_all, fail = kernel.ask, kernel.command, kernel.export_all, kernel.fail
local hyphenated, underscored, Object, objects = kernel.hyphenated, kernel.underscored, kernel.Object, kernel.objects
local names, fields, library, script_names = kernel.names, kernel.fields, kernel.library, kernel.script_names
local command_names = kernel.command_names

local manifest, declared, patching
local commands = {}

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

-- Checks a name or a list of names, any of which may be "anything", and gives a list.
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

function library.on(event, body) listen(nil, event, body) end

function library.otherwise(verb, body)
  local role = { kind = "fallback", verb = known("a verb", verb, manifest.verbs) }
  declare(role.verb .. ": otherwise", role, body)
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
  __pairs = function(story)
    local all, place = declared and {} or ask { kind = "variables" }, 0
    for name in next, declared and declared.values or {} do all[#all + 1] = name end
    return function()
      place = place + 1
      if all[place] then return underscored(all[place]), story[all[place]] end
    end
  end,
})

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
    if key ~= "state" then fail("the field %s cannot be set; use a command such as put or face", key) end
    command("state_of", object, value == nil and "" or value)
  else
    fields[names[object]][key] = value
  end
end

---- Loading

_G.debug, _G.loadfile, _G.warn, _G["rheum kernel"], string.dump, math.randomseed = nil

function kernel.is_loading() return declared ~= nil end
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
    local gives_way = command_names[given[name]] and not manifest.is_reserved[hyphenated(name)]
    if given[name] == nil or class == Object or script_names[given[name]] or gives_way then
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
  manifest, kernel.modules, declared = new_manifest, {}, { functions = {}, values = {} }
  give_names()
  for number, path in ipairs(manifest.entries) do
    patching = number
    kernel.run_file(path)
  end
  declare_scripts()
  declare("<closure>", { kind = "closure" }, kernel.functions["<closure>"])

  local variables = {}
  for name, value in next, declared.values do variables[#variables + 1] = { name, value } end
  return { kind = "loaded", functions = declared.functions, variables = variables }
end
