-- Tasks and their handles, cut-scenes and dialogues.

local kernel = _G["rheum kernel"]
local ipairs, next, rawget, setmetatable, type = ipairs, next, rawget, setmetatable, type
local pack, unpack, format, match = table.pack, table.unpack, string.format, string.match
local floor, getinfo = math.floor, debug.getinfo
local ask, command, export_all, exported = kernel.ask, kernel.command, kernel.export_all, kernel.exported
local fail, hyphenated, underscored, Task = kernel.fail, kernel.hyphenated, kernel.underscored, kernel.Task
local names, library, script_names, command_names = kernel.names, kernel.library, kernel.script_names, kernel.command_names

local TICKS_PER_SECOND = 60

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

-- The task of a handle, or every task that was started with a function or a script's name.
local function tasks_of(which)
  if type(which) == "string" then which = rawget(_G, underscored(which)) or hyphenated(which) end
  local found, name = {}, script_names[which] or which
  for _, task in ipairs(all_tasks()) do
    local is_meant = task == which or task.script == name or closure_of[task.number] == which
    if which ~= nil and is_meant then found[#found + 1] = task end
  end
  return found
end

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
    local place = kernel.place_of(body) or {}
    command("start_closure", last_closure, place.file, place.line)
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

function library.seconds(count) return floor(count * TICKS_PER_SECOND + 0.5) end

function library.wait_until(is_so)
  while not is_so() do command("break_here") end
end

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

local function once_id(choices, number, owner)
  local words, earlier = choices[number][1], 0
  for other = 1, number - 1 do
    if choices[other].once and choices[other][1] == words then earlier = earlier + 1 end
  end
  local id = format("%s/%s", choices.id or owner, words)
  return kernel.name(ask { kind = "choice_id", id = id, earlier = earlier })
end

local function converse(choices, owner)
  while true do
    for number, choice in ipairs(choices) do
      if not choice.when or choice.when() then
        command("offer_choice", number, choice[1], choice.once and once_id(choices, number, owner) or nil)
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

local CHOICE_KEYS = { true, true, once = true, silently = true, when = true }

function library.dialogue(choices)
  for _, choice in ipairs(choices) do
    for key in next, choice do
      if not CHOICE_KEYS[key] then fail("a choice has once, silently and when, but no %s", key) end
    end
  end
  local caller = getinfo(2, "S")
  library.cut_scene(converse, choices, caller and match(caller.source, "^@([^#]*)") or "lua")
end
