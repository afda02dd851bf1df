-- Brings a game's edited files into a state that is in play, and keeps the data that play has changed.
--
-- It is a three-way merge. The old files are run again to give the `base`, and the new ones to give
-- `theirs`, each in empty globals. What is still as in the base takes its value from theirs; the rest
-- of `ours`, the state in play, stays. Tables are changed in place and upvalues are joined, so a
-- coroutine that is still in old code shares all its data with the new.

local getlocal, setlocal, setupvalue = debug.getlocal, debug.setlocal, debug.setupvalue
local setmetatable, upvalueid, upvaluejoin = debug.setmetatable, debug.upvalueid, debug.upvaluejoin
local follow_edit = upvalue(serve.load, "follow_edit")

local function is_table(value)
  return type(value) == "table" and not kernel.is_given[value] and not rawequal(value, _G)
end

-- Whether a value is a function from the game's own files.
local function is_function(value)
  return type(value) == "function" and sub(getinfo(value, "S").source, 1, 1) == "@"
end

local function is_reference(value)
  local kind = type(value)
  return kind == "table" or kind == "function" or kind == "thread"
end

local function file_of(body) return (kernel.place_of(body) or {}).file end

---- Versions of the state

-- Moves all that the game has made out of the kernel and the globals, and gives it.
local function take_state()
  local state = { globals = {}, functions = {}, fields = {}, modules = kernel.modules }
  state.globals_class = getmetatable(_G)
  setmetatable(_G, nil)
  for name, value in next, _G do
    if not rawequal(value, given[name]) then state.globals[name], _G[name] = value, given[name] end
  end
  for title, body in next, kernel.functions do
    if title ~= "<console>" and title ~= "<closure>" then
      state.functions[title], kernel.functions[title] = body, nil
    end
  end
  for name, fields in next, kernel.fields do state.fields[name], kernel.fields[name] = fields, {} end
  return state
end

local function put_state(state)
  for name, value in next, state.globals do _G[name] = value end
  for title, body in next, state.functions do kernel.functions[title] = body end
  for name, fields in next, state.fields do kernel.fields[name] = fields end
  kernel.modules = state.modules
  setmetatable(_G, state.globals_class)
end

-- Calls `visit` once with each table and function that `roots` lead to, before going into it.
-- Gives the number of references to each.
local function walk(roots, visit)
  local counts, stack = {}, {}
  local function reach(value)
    if counts[value] then
      counts[value] = counts[value] + 1
    elseif is_table(value) or is_function(value) then
      counts[value], stack[#stack + 1] = 1, value
    end
  end
  for _, root in next, roots do
    if not counts[root] then counts[root], stack[#stack + 1] = 1, root end
  end
  while #stack > 0 do
    local value = stack[#stack]
    stack[#stack] = nil
    visit(value)
    if type(value) == "table" then
      for key, item in next, value do reach(key); reach(item) end
      reach(getmetatable(value))
    else
      for slot = 1, getinfo(value, "u").nups do
        local _, item = getupvalue(value, slot)
        reach(item)
      end
    end
  end
  return counts
end

-- An upvalue, by one of the functions that share it.
local function cell_at(body, slot)
  local name, value = getupvalue(body, slot)
  return { body = body, slot = slot, name = name, value = value, id = upvalueid(body, slot) }
end

-- The references to each value, and the upvalues by file and name: false for a name that several have.
local function survey(state)
  local cells = {}
  local counts = walk({ state }, function(body)
    if type(body) ~= "function" then return end
    for slot = 1, getinfo(body, "u").nups do
      local cell = cell_at(body, slot)
      local key = format("`%s` in %s", cell.name, file_of(body))
      if cells[key] == nil then cells[key] = cell end
      if cells[key] and cells[key].id ~= cell.id then cells[key] = false end
    end
  end)
  return { counts = counts, cells = cells }
end

---- Comparing

local function is_same_value(a, b) return rawequal(a, b) or not is_reference(a) and a ~= a and b ~= b end

local function is_same_code(a, b)
  local first, second = getinfo(a, "S"), getinfo(b, "S")
  return first.linedefined == second.linedefined and first.lastlinedefined == second.lastlinedefined
    and file_of(a) == file_of(b)
end

-- Whether two values are the same, or tables with the same plain values.
local function is_alike(a, b)
  if not (is_table(a) and is_table(b)) then return is_same_value(a, b) end
  for _, pair in next, { { a, b }, { b, a } } do
    for key, value in next, pair[1] do
      local other = rawget(pair[2], key)
      local is_nested = is_reference(key) or is_reference(value) and type(value) == type(other)
      if not is_nested and not is_same_value(value, other) then return false end
    end
  end
  return true
end

---- Merging

local function merge_states(our_state, base_state, their_state)
  local surveys = { ours = survey(our_state), base = survey(base_state), theirs = survey(their_state) }
  local base_of, is_paired = {}, {} -- by what is ours; by what is the base's or theirs
  local replacements, joins = {}, {} -- their tables and our functions; their upvalues, by id
  local sure, unsure = {}, {}

  -- A value with several references may have been put in one of them by play, so those wait until
  -- the values with one reference have been paired.
  local function merge(set, holder, key, ours, base, theirs)
    if not (is_table(base) or is_function(base)) then
      if is_same_value(ours, base) and not rawequal(ours, theirs) then set(holder, key, theirs) end
    elseif not (rawequal(ours, base) and rawequal(base, theirs)) and ours ~= nil then
      local is_sure = surveys.base.counts[base] == 1 and (surveys.theirs.counts[theirs] or 1) == 1
        or is_table(base) and is_alike(ours, base) and is_alike(base, theirs)
      local queue = is_sure and sure or unsure
      queue[#queue + 1] = { set, holder, key, ours, base, theirs }
    end
  end

  local function merge_cell(ours, base, theirs)
    if joins[theirs.id] or is_paired[base.id] then return end
    joins[theirs.id], is_paired[base.id] = ours, true
    merge(setupvalue, ours.body, ours.slot, ours.value, base.value, theirs.value)
  end

  local function set_class(object, _, class) setmetatable(object, class) end

  local function merge_table(ours, base, theirs)
    -- A list that play has grown or shrunk stays whole: its items are no longer where they were.
    local has_shifted = rawlen(ours) ~= rawlen(base)
    local function merge_key(key)
      if has_shifted and type(key) == "number" or is_table(key) or is_function(key) then return end
      merge(rawset, ours, key, rawget(ours, key), rawget(base, key), rawget(theirs, key))
    end
    for key in next, theirs do merge_key(key) end
    for key in next, base do
      if rawget(theirs, key) == nil then merge_key(key) end
    end
    merge(set_class, ours, nil, getmetatable(ours), getmetatable(base), getmetatable(theirs))
  end

  local function merge_function(ours, base, theirs)
    replacements[ours] = theirs
    for slot = 1, getinfo(theirs, "u").nups do
      local cell = cell_at(theirs, slot)
      local our_slot, base_slot = upvalue_slot(ours, cell.name), upvalue_slot(base, cell.name)
      if our_slot and base_slot then merge_cell(cell_at(ours, our_slot), cell_at(base, base_slot), cell) end
    end
  end

  local function settle(job)
    local set, holder, key, ours, base, theirs = job[1], job[2], job[3], job[4], job[5], job[6]
    local is_free = not base_of[ours] and not is_paired[base]
    local is_new = is_free and not is_paired[theirs]
    if is_new and is_table(ours) and is_table(base) and is_table(theirs) then
      base_of[ours], is_paired[base], is_paired[theirs], replacements[theirs] = base, true, true, ours
      return merge_table(ours, base, theirs)
    end
    local is_code = is_function(ours) and is_function(base)
    local is_untouched = rawequal(base_of[ours], base)
      or is_free and (is_code and is_same_code(ours, base) or is_alike(ours, base))
    if not is_untouched then return end
    set(holder, key, theirs)
    if is_new and is_code and is_function(theirs) then
      base_of[ours], is_paired[base], is_paired[theirs] = base, true, true
      merge_function(ours, base, theirs)
    end
  end

  for key, theirs in next, surveys.theirs.cells do
    local ours, base = surveys.ours.cells[key], surveys.base.cells[key]
    if ours and base and theirs then merge_cell(ours, base, theirs) end
  end
  merge_table(our_state, base_state, their_state)
  local sure_done, unsure_done = 0, 0
  while sure_done < #sure or unsure_done < #unsure do
    if sure_done < #sure then
      sure_done = sure_done + 1
      settle(sure[sure_done])
    else
      unsure_done = unsure_done + 1
      settle(unsure[unsure_done])
    end
  end

  local lost = {}
  for key, base in next, surveys.base.cells do
    local ours = surveys.ours.cells[key]
    local is_changed = base and ours and not is_function(ours.value) and not is_alike(ours.value, base.value)
    if is_changed and not is_paired[base.id] then lost[#lost + 1] = key end
  end
  for name, base in next, base_state.globals do
    local ours = our_state.globals[name]
    local is_changed = ours ~= nil and not is_function(ours) and not is_alike(ours, base)
    if is_changed and their_state.globals[name] == nil then lost[#lost + 1] = format("`%s`", name) end
  end
  return replacements, joins, lost
end

-- Makes every reference lead to our tables and to their functions, and joins their upvalues to ours.
local function redirect(state, replacements, joins)
  local start_script = kernel.library.start_script
  local roots = { state, upvalue(start_script, "closure_of"), upvalue(start_script, "closures") }
  for _, value in next, given do
    if type(value) == "table" and value ~= _G then roots[#roots + 1] = value end
  end
  local frames_of = upvalue(serve.describe, "frames_of")
  for _, by_depth in next, upvalue(serve.start, "coroutines") do
    for _, co in next, by_depth do
      for _, frame in next, frames_of(co, 200) do
        roots[#roots + 1] = getinfo(frame.co, frame.level, "f").func
        for slot = 1, 255 do
          local name, value = getlocal(frame.co, frame.level, slot)
          if not name then break end
          if replacements[value] and sub(name, 1, 1) ~= "(" then
            setlocal(frame.co, frame.level, slot, replacements[value])
          end
          if is_table(value) or is_function(value) then roots[#roots + 1] = value end
        end
      end
    end
  end

  walk(roots, function(value)
    if type(value) == "function" then
      for slot = 1, getinfo(value, "u").nups do
        local ours = joins[upvalueid(value, slot)]
        if ours then upvaluejoin(value, slot, ours.body, ours.slot) end
        local _, item = getupvalue(value, slot)
        if replacements[item] then setupvalue(value, slot, replacements[item]) end
      end
      return
    end
    local moved = {}
    for key, item in next, value do
      if replacements[item] then rawset(value, key, replacements[item]) end
      if replacements[key] then moved[#moved + 1] = key end
    end
    for _, key in next, moved do
      rawset(value, replacements[key], rawget(value, key))
      rawset(value, key, nil)
    end
    if replacements[getmetatable(value)] then setmetatable(value, replacements[getmetatable(value)]) end
  end)
end

---- Messages

-- The game as its files were last run.
local function manifest() return upvalue(kernel.load_game, "manifest") end

function tool.get_game()
  local old = manifest()
  return {
    kind = "game", files = kernel.files, entries = old.entries,
    things = old.things, rooms = old.rooms, verbs = old.verbs, scripts = old.scripts,
  }
end

function tool.move_lines(message)
  for path, moves in next, message.moves do follow_edit(path, moves) end
  kernel.files = message.files
  return { kind = "done" }
end

function tool.reload(message)
  local old_files, ours = kernel.files, take_state()
  local reply = serve.load { manifest = manifest(), moves = {} }
  if reply.kind == "failed" then return reply end
  local base = take_state()
  reply = serve.load(message)
  if reply.kind == "failed" then return reply end
  local theirs = take_state()

  -- A file that only play has required is run afresh when it is next required, if it was edited.
  for path in next, ours.modules do
    if base.modules[path] == nil and old_files[path] ~= kernel.files[path] then ours.modules[path] = nil end
  end
  -- Old code may still call a function that has been removed.
  for name, value in next, base.globals do
    if is_function(value) and theirs.globals[name] == nil then base.globals[name] = nil end
  end
  local replacements, joins, lost = merge_states(ours, base, theirs)
  ours.functions = theirs.functions
  redirect(ours, replacements, joins)
  put_state(ours)
  return { kind = "reloaded", lost = lost }
end
