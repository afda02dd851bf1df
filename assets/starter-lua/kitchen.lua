-- What is in `story` is saved by name, and so outlives any edit to the game.
story.pokes = 0

way_out:verb("walk-to", function() come_out(door) end)

fire:verb("anything", function()
  story.pokes = story.pokes + 1
  if story.pokes < 3 then
    say "It's doing nicely without me."
  else
    say(("That's %d times I've fussed with it."):format(story.pokes))
  end
end)

kettle:verb("look-at", function()
  say "It's boiling. If only I knew where the teapot was."
end)

kettle:verb({ "use", "take" }, function()
  cut_scene(function()
    say "No teapot. Hot water it is, then."
    fade_out()
    narrate "The end"
  end)
  end_game()
end)
