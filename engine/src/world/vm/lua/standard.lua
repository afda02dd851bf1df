-- Lua's own library, as far as it has to differ.

local kernel = _G["rheum kernel"]
local error, load, next, tostring = error, load, next, tostring
local concat, pack, gsub, lower = table.concat, table.pack, string.gsub, string.lower
local command, fail, library = kernel.command, kernel.fail, kernel.library

function kernel.run_file(path)
  local code, problem = load(kernel.files[path], kernel.chunk_of(path), "t")
  if not code then error(problem, 0) end
  return code()
end

-- Fails for a file that is not there, with its name if only the letter case differs.
local function fail_to_find(path, other_path)
  for stored in next, kernel.files do
    if lower(stored) == lower(path) or lower(stored) == lower(other_path) then
      fail("the game has no file %s; the letter case differs: the name is `%s`", path, stored)
    end
  end
  fail("the game has no file %s", path)
end

function library.require(name)
  local stem = gsub(gsub(name, "%.lua$", ""), "%.", "/")
  local path = kernel.files[stem .. ".lua"] and stem .. ".lua" or stem .. "/init.lua"
  if not kernel.files[path] then fail_to_find(stem .. ".lua", path) end
  if kernel.modules[path] == nil then
    kernel.modules[path] = true
    local result = kernel.run_file(path)
    kernel.modules[path] = result == nil or result
  end
  return kernel.modules[path]
end

function library.dofile(path)
  if not kernel.files[path] then fail_to_find(tostring(path), "") end
  return kernel.run_file(path)
end

function library.load(text, name, _, ...) return load(text, name, "t", ...) end

function library.print(...)
  local parts = pack(...)
  for number = 1, parts.n do parts[number] = tostring(parts[number]) end
  if not kernel.is_loading() then command("log", concat(parts, " ")) end
end

-- Draws on the story's own generator, which saves keep and `solve` can vary.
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
