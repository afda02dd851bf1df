story.ok=false
whistle:verb("use", function()
 if x_of(ann) > 280 then story.ok = true else say "Too far." end
end)
door:verb("open", function()
 if story.ok then end_game() end
end)

