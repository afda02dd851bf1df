---@meta
-- For the Lua language server. `rheum definitions` prints this afresh, with the game's names.

---@class Point
---@field x integer
---@field y integer
---@operator add(Point): Point
---@operator sub(Point): Point

---An actor, an object or a room. A query `x_of` is its field `x`, and `set_x` sets that.
---@class Thing
---@field name string
---@field [string] any
local Thing = {}

---@alias Handler fun(me: Thing, other: Thing?, verb: string)
---@alias Event "start"|"load"|"enter"|"exit"|"unanswered"|"unreachable"|"collide"|"key"|"click"

---Answers a verb, several, or "anything".
---@param verbs string|string[]
---@param handler Handler
function Thing:verb(verbs, handler) end

---Answers a verb that is used with another thing, several, or "anything".
---@param verbs string|string[]
---@param others Thing|string|(Thing|string)[]
---@param handler Handler
function Thing:verb_with(verbs, others, handler) end

---Listens for an event in this room.
---@param event Event
---@param listener function
function Thing:on(event, listener) end

---@class Task
---@field number integer
---@field script string?
local Task = {}
function Task:stop() end
function Task:wait() end
---@return boolean
function Task:is_running() end

---@alias Tasks Task|function|string

---@class Choice
---@field [1] string
---@field [2] any A function, which may return `leave`; or `leave` itself.
---@field once boolean?
---@field silently boolean?
---@field when (fun(): any)?

---@type table<string, Thing>
things = {}
---@type table<string, Thing>
rooms = {}
---The variables, which saves keep by name.
---@type table<string, any>
story = {}
---Ends a dialogue.
leave = {}

---@param script function|string
---@return Task
function start_script(script, ...) end
---@param tasks Tasks
function stop_script(tasks) end
---@param tasks Tasks
function wait_for_script(tasks) end
---@param tasks Tasks
---@return boolean
function is_running(tasks) end
---@return Task
function this_task() end
---Goes through the tasks of both languages, the oldest first.
---@return fun(): Task?
function tasks() end

---@param is_so fun(): any
function wait_until(is_so) end
---Starts a command such as `walk` or `say`, and does not wait for it.
---@param command function
function meanwhile(command, ...) end
---@param body function
function cut_scene(body, ...) end
---@param choices Choice[]
function dialogue(choices) end
---@param event Event
---@param listener function
function on(event, listener) end
---Answers a verb for things that have no handler.
---@param verb string
---@param handler Handler
function otherwise(verb, handler) end

---@return integer ticks
function seconds(count) end
---@return Point
function point(x, y) end
---A bare name such as a state's, for a variable or a script of the other language.
---@param text string
function name(text) end
