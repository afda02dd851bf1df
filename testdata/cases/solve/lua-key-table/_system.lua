story.ok=false
local actions = {
 x = function() story.ok = true end,
}
on("key", function(k)
 if actions[k] then actions[k]() end
end)
door:verb("open", function()
 if story.ok then end_game() end
end)

