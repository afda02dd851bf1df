story.knocks = 0
door:verb({ "open", "push" }, function(me, other, verb)
  story.knocks = story.knocks + 1
  cut_scene(function() meanwhile(say, ("%d times"):format(story.knocks)); me.state = "open" end)
end)
on("key", function(key) dialogue { { "Well?", function() log(key) end, once = true }, { "No.", leave } } end)
function count(step)
  while true do sleep_for(2); story.coins = story.coins + step end
end
function BOOT()
  start_script(count, 3)
  story.spots = { point(1, 2), "a" .. 1.5, { cat } }
  cat:walk(20, 25)
  wait_until(function() return ann.x > 9 end)
end
