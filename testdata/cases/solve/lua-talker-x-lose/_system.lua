story.ok=true
whistle:verb("use", function()
 if x_of(ann) > 280 then story.ok = false end
end)
door:verb("open", function()
 if story.ok then end_game() end
end)

