-- The engine's values in Lua, and Lua's in the engine.

local kernel = _G["rheum kernel"]
local error, getmetatable, ipairs, next = error, getmetatable, ipairs, next
local setmetatable, tostring, type = setmetatable, tostring, type
local concat, pack, unpack, format = table.concat, table.pack, table.unpack, string.format
local insert, move = table.insert, table.move
local gsub, floor, tointeger = string.gsub, math.floor, math.tointeger
local ask = kernel.ask

local MAX_NESTED, MAX_SHOWN = 8, 20

local function hyphenated(name) return (gsub(name, "_", "-")) end
local function underscored(name) return (gsub(name, "%-", "_")) end
local function fail(...) error(format(...), 0) end

local Object, Name, Point, Task = {}, {}, {}, {}
local objects, names, fields = {}, {}, {} -- by name, by object, and what authors have put in each

local function point(x, y) return setmetatable({ x = x, y = y }, Point) end
function Point.__add(a, b) return point(a.x + b.x, a.y + b.y) end
function Point.__sub(a, b) return point(a.x - b.x, a.y - b.y) end
function Point.__eq(a, b) return a.x == b.x and a.y == b.y end
function Point.__tostring(it) return format("%s,%s", it.x, it.y) end

function kernel.name(text) return setmetatable({ text }, Name) end
function Name.__tostring(it) return it[1] end

-- For each table that was read from a map, which of its string keys stand for names.
local name_keys = setmetatable({}, { __mode = "k" })

function kernel.import(value)
  if type(value) ~= "table" then return nil end
  local kind, content = next(value)
  if kind == "name" then return objects[content] or content end
  if kind == "point" then return point(content[1], content[2]) end
  if kind == "colour" then return format("#%02x%02x%02x", unpack(content)) end
  if kind ~= "list" and kind ~= "map" then return content end
  local items = {}
  if kind == "map" then
    name_keys[items] = {}
    for _, entry in ipairs(content) do
      local key = kernel.import(entry[1])
      items[key], name_keys[items][key] = kernel.import(entry[2]), entry[1].name ~= nil
    end
    return items
  end
  for number, item in ipairs(content) do items[number] = kernel.import(item) end
  return items
end

local function whole(number)
  local rounded = tointeger(floor(number + 0.5))
  return rounded and rounded >= -0x80000000 and rounded <= 0x7FFFFFFF and rounded or nil
end

-- Converts a value to the engine's form, or gives nil if the engine has no such kind of value.
local function exported(value, depth)
  local kind, class = type(value), getmetatable(value)
  if kind == "nil" then return "nothing" end
  if kind == "boolean" then return { truth = value } end
  if kind == "string" then return { text = value } end
  if kind == "number" then return whole(value) and { number = whole(value) } end
  if names[value] then return { name = names[value] } end
  if class == Name then return { name = value[1] } end
  if kind ~= "table" or depth > MAX_NESTED then return nil end
  if not name_keys[value] and type(value.x) == "number" and type(value.y) == "number" then
    return whole(value.x) and whole(value.y) and { point = { whole(value.x), whole(value.y) } }
  end
  local items = {}
  if class == nil and #value == 0 and next(value) ~= nil then
    local is_name, named = name_keys[value] or {}, {}
    for key, item in next, value do
      local is_named = getmetatable(key) == Name
      if not (is_named or names[key] or type(key) == "string") then return nil end
      local entry = { is_name[key] and type(key) == "string" and { name = key } or exported(key, depth), exported(item, depth + 1) }
      if not entry[2] then return nil end
      insert(is_named and named or items, entry)
    end
    -- Of two values for a key the later counts, and one that was set under `name` is the newer.
    move(named, 1, #named, #items + 1, items)
    return { map = items }
  end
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

-- A value in words, as a debugger shows it.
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
    if #parts == MAX_SHOWN then parts[#parts + 1] = "…" break end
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

kernel.library = { point = point, name = kernel.name, leave = kernel.name "leave" }
kernel.script_names, kernel.command_names = {}, {} -- by function
kernel.Object, kernel.Task, kernel.objects, kernel.names, kernel.fields = Object, Task, objects, names, fields
kernel.command, kernel.exported, kernel.export_all = command, exported, export_all
kernel.fail, kernel.hyphenated, kernel.underscored = fail, hyphenated, underscored
