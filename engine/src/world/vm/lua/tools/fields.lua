-- The fields that a game has set on its things and rooms, as plain data that outlives the runtime.
-- The data is a list of tables, each a list of keys and values. The first has a table for each thing.

local math, utf8 = given.math, given.utf8
local Point, Name = getmetatable(kernel.library.point(0, 0)), getmetatable(kernel.name "")

local function is_plain_table(value)
  return type(value) == "table" and not kernel.is_given[value] and value ~= _G
    and getmetatable(value) ~= kernel.Task
end

-- Functions and coroutines are left as the game's files make them.
local function is_data(value)
  local kind = type(value)
  return kind == "boolean" or kind == "number" or kind == "string" or kernel.names[value] ~= nil
    or is_plain_table(value)
end

function tool.get_fields()
  local root = {}
  for name, fields in next, kernel.fields do root[name] = next(fields) ~= nil and fields or nil end
  local queue, numbers = { root }, {}

  local function export(value)
    local kind, class = type(value), getmetatable(value)
    if kind == "boolean" then return { truth = value } end
    if math.type(value) == "integer" then return { integer = value } end
    if kind == "number" then return { float = format("%q", value) } end
    if kind == "string" and utf8.len(value) then return { text = value } end
    if kind == "string" then return { bytes = { value:byte(1, -1) } } end
    if kernel.names[value] then return { object = kernel.names[value] } end
    if class == Name then return { name = value[1] } end
    if not numbers[value] then
      queue[#queue + 1] = value
      numbers[value] = #queue
    end
    return { [class == Point and "point" or "table"] = numbers[value] }
  end

  local tables = {}
  while #tables < #queue do
    local entries = {}
    for key, value in next, queue[#tables + 1] do
      if is_data(key) and is_data(value) then entries[#entries + 1] = { export(key), export(value) } end
    end
    tables[#tables + 1] = entries
  end
  return { kind = "fields", tables = tables }
end

-- Infinity and NaN, by the texts that %q writes for them.
local SPECIAL_FLOATS = { ["1e9999"] = math.huge, ["-1e9999"] = -math.huge, ["(0/0)"] = 0 / 0 }

function tool.set_fields(message)
  local queue, made, is_used = {}, {}, {}

  -- A table that the files have made is filled in place, and so keeps its functions and its metatable.
  local function import(value, present)
    local kind, content = next(value)
    if kind == "float" then return SPECIAL_FLOATS[content] or given.tonumber(content) + 0.0 end
    if kind == "bytes" then return given.string.char(given.table.unpack(content)) end
    if kind == "object" then return kernel.objects[content] end
    if kind == "name" then return kernel.name(content) end
    if kind ~= "table" and kind ~= "point" then return content end
    if not made[content] then
      made[content] = kind == "point" and kernel.library.point()
        or is_plain_table(present) and not is_used[present] and present or {}
      is_used[made[content]], queue[#queue + 1] = true, content
    end
    return made[content]
  end

  local saved = {}
  for _, entry in next, message.tables[1] or {} do saved[entry[1].text] = entry[2] end
  for name, fields in next, kernel.fields do
    -- A thing that is not listed had no fields left.
    message.tables[#message.tables + 1] = {}
    import(saved[name] or { table = #message.tables }, fields)
  end

  local done = 0
  while done < #queue do
    done = done + 1
    local target, is_saved = made[queue[done]], {}
    for _, entry in next, message.tables[queue[done]] or {} do
      local key = import(entry[1])
      if key ~= nil then
        rawset(target, key, import(entry[2], rawget(target, key)))
        is_saved[key] = true
      end
    end
    for key, value in next, target do
      if not is_saved[key] and is_data(key) and is_data(value) then rawset(target, key, nil) end
    end
  end
  return { kind = "done" }
end
