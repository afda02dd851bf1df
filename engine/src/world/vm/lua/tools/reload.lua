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

-- The items of a list of tables may have been moved by the edit. Gives the index in `base` of each
-- item of `theirs` that has one: the item with the most of the same texts and numbers.
local function align(base, theirs)
  local origins, is_taken = {}, {}
  local function pair(from, to) origins[to], is_taken[from] = from, true end
  for index = 1, rawlen(theirs) do
    if not is_table(rawget(theirs, index)) then return nil end
    if is_alike(rawget(base, index), rawget(theirs, index)) then pair(index, index) end
  end

  local holders = {} -- the items of `base` that are left, by key and then by value
  for from = 1, rawlen(base) do
    if not is_table(rawget(base, from)) then return nil end
    for key, value in next, not is_taken[from] and rawget(base, from) or {} do
      if (type(value) == "string" or type(value) == "number") and value == value then
        holders[key] = holders[key] or {}
        -- A value that several items have tells none of them apart.
        holders[key][value] = holders[key][value] == nil and from
      end
    end
  end
  for to = 1, rawlen(theirs) do
    local votes, best = {}, nil
    for key, value in next, not origins[to] and rawget(theirs, to) or {} do
      local from = holders[key] and value == value and holders[key][value]
      if from and not is_taken[from] then
        votes[from] = (votes[from] or 0) + (type(value) == "string" and 2 or 1)
        if not best or votes[from] > votes[best] then best = from end
      end
    end
    if best then pair(best, to) end
  end
  for index = 1, rawlen(theirs) do
    if not origins[index] and not is_taken[index] and index <= rawlen(base) then pair(index, index) end
  end
  return origins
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
    -- Old code would call a local function that has other parameters with the wrong values.
    if is_function(base.value) and is_function(theirs.value) and is_function(ours.value)
      and getinfo(base.value, "u").nparams ~= getinfo(theirs.value, "u").nparams
      and is_same_code(ours.value, base.value) then
      base_of[ours.value], is_paired[base.value], is_paired[base.id] = false, true, true
      return
    end
    joins[theirs.id], is_paired[base.id] = ours, true
    merge(setupvalue, ours.body, ours.slot, ours.value, base.value, theirs.value)
  end

  local function set_class(object, _, class) setmetatable(object, class) end

  local function merge_table(ours, base, theirs)
    -- A list that play has grown or shrunk stays whole: its items are no longer where they were.
    local has_shifted = rawlen(ours) ~= rawlen(base)
    local origins = not has_shifted and rawlen(base) > 0 and align(base, theirs)
    if origins then
      local items = {}
      for index = 1, rawlen(ours) do items[index] = rawget(ours, index) end
      for index = #items, 1, -1 do rawset(ours, index, nil) end
      for index = 1, rawlen(theirs) do
        local from, item = origins[index], rawget(theirs, index)
        if from then
          rawset(ours, index, items[from])
          merge(rawset, ours, index, items[from], rawget(base, from), item)
        else
          rawset(ours, index, item)
        end
      end
    end
    local function merge_key(key)
      if origins and given.math.type(key) == "integer" and key >= 1
        and key <= given.math.max(rawlen(base), rawlen(theirs)) then return end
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

-- Each call that a task is in, with the task's number.
local function calls()
  local found, frames_of = {}, upvalue(serve.describe, "frames_of")
  for task, by_depth in next, upvalue(serve.start, "coroutines") do
    for _, co in next, by_depth do
      for _, frame in next, frames_of(co, 200) do found[#found + 1] = { task, frame.place } end
    end
  end
  return found
end

-- Runs a game's files, and then requires the modules that play has required. Gives the state.
local LATE_MODULES = "<late modules>"
local function run_files(game, moves, modules)
  local extended, source = { files = {}, entries = {} }, ""
  for key, value in next, game do extended[key] = extended[key] or value end
  for path, text in next, game.files do extended.files[path] = text end
  for path in next, modules do
    if game.files[path] then source = source .. format("require %q\n", path) end
  end
  extended.files[LATE_MODULES] = source
  for _, path in next, game.entries do
    if path ~= LATE_MODULES then extended.entries[#extended.entries + 1] = path end
  end
  extended.entries[#extended.entries + 1] = LATE_MODULES

  local reply = serve.load { manifest = extended, moves = moves }
  -- A module that uses a command as it runs can be run only in play.
  if reply.kind == "failed" then
    take_state()
    extended.files[LATE_MODULES] = ""
    reply = serve.load { manifest = extended, moves = {} }
  end
  return reply.kind ~= "failed" and take_state(), reply
end

function tool.reload(message)
  local old_files, old_calls, ours = kernel.files, calls(), take_state()
  local base, failure = run_files(manifest(), {}, ours.modules)
  if not base then return failure end
  local theirs, failure = run_files(message.manifest, message.moves, ours.modules)
  if not theirs then return failure end

  -- A module that could not be run here is run afresh when it is next required, if it was edited.
  local dropped = {}
  for path in next, ours.modules do
    if theirs.modules[path] == nil and old_files[path] ~= kernel.files[path] then
      dropped[#dropped + 1], ours.modules[path] = kernel.files[path] and path, nil
    end
    if theirs.modules[path] == nil then base.modules[path] = nil end
  end
  -- Old code may still call a function that has been removed.
  for name, value in next, base.globals do
    if is_function(value) and theirs.globals[name] == nil then base.globals[name] = nil end
  end
  local replacements, joins, lost = merge_states(ours, base, theirs)
  ours.functions = theirs.functions
  redirect(ours, replacements, joins)
  put_state(ours)
  for _, path in next, dropped do lost[#lost + 1] = format("`require %q`", path) end
  return { kind = "reloaded", lost = lost, calls = old_calls }
end
