// Small games to debug. A test names a line by its words, so no two that matter are alike.

const STAGE = `game "Shop"
include nine-verbs
actor ann { in shop at 40,120 }
room shop {
  box floor 10,100 310,100 310,140 10,140
  object till { area 100,60 140,100; stand-at 120,110; states shut open }
  object front-door { area 200,40 240,100; stand-at 220,110 }
}
room yard {
  box floor 10,100 310,100 310,140 10,140
  object bin { area 100,60 140,100 }
}
`;

export const SHOP = {
  "stage.rheum": STAGE,
  "shop.rheum": `variable coins is 10
variable times-rung is 0
variable basket is ["egg", "jam"]
variable prices is ["egg": 2, "jam": [3, 4]]

on start {
  start-script clock
  local first-price is 2
  pay first-price
  pay 3
  state-of till is open
  log "paid"
}

script pay price {
  local left is coins - price
  sleep-for 5 ticks
  coins is left
}

script clock {
  local hour is 12
  sleep-for 600 seconds
  times-rung += hour
}
`,
};

export const LUA_SHOP = {
  "stage.rheum": STAGE,
  "_system.lua": `story.coins = 10

function pay(price)
  local left = story.coins - price
  sleep_for(5)
  story.coins = left
end

function BOOT()
  local basket = { "egg", "jam" }
  pay(2)
  pay(3)
  print("paid", #basket)
end
`,
};

export const WALKED = {
  "stage.rheum": `${STAGE.replace(
    "states shut open }",
    `states shut open
    verb open {
      cut-scene {
        rings is 1
        say "Ding."
        rings is 2
        say "Dong."
        rings is 3
      }
      state-of me is open
    }
    verb close {
      state-of me is shut
    }
  }`,
  )}variable rings is 0
`,
  "plain.walk": `# Opens the till, and shuts it.
open till
expect rings is 3
close till
open front-door
expect said "seem to open"
`,
  "skipping.walk": `open till
skip
close till
`,
  "failing.walk": `open till
expect rings is 4
close till
`,
};
