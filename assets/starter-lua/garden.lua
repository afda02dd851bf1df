-- A handler is given its object. A verb with no handler gets a stock reply.
door:verb({ "open", "walk-to" }, function(me)
  if me.state == "open" then
    come_out(way_out)
  else
    say "Locked. Now where did I hide the key?"
  end
end)

door:verb_with("use", key, function(me)
  reach_out()
  start_sound "click"
  me.state = "open"
  key:remove()
end)

flowerpot:verb("look-at", function()
  say "No burglar would ever think of looking under it."
end)

flowerpot:verb({ "push", "pull", "take" }, function(me)
  if me.state == "moved" then
    say "There's only a woodlouse under it now."
    return
  end
  reach_out()
  me.state = "moved"
  key:pick_up()
  say "The key!"
end)

key:verb("look-at", function() say "It smells of geraniums." end)
