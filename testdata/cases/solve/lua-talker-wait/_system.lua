story.pulled=false
function await_lever()
 while not story.pulled do break_here() end
end
lever:verb("pull", function()
 story.pulled = true
end)
function BOOT()
 await_lever()
 end_game()
end
