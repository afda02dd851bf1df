lever:verb("pull", function()
 set_label(door, "open door")
end)
door:verb("open", function()
 if door["label"] == "open door" then end_game() end
end)
