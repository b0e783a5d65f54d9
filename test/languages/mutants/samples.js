// A small program in each language, with the shapes that a careless mutant would stop from compiling.
export const SAMPLES = {
  "shop.js": `export async function price(cart, rate) {
  let sum = 0
  if (!cart?.items.length || rate < 0) return null
  for (let i = 0; i < cart.items.length; i++) sum += cart.items[i].cost * rate
  if (cart.coupon) await cart.redeem(sum, rate)
  else delete cart.notes?.[0]
  cart.seen && cart.touch?.()
  cart.done = /^é+$/.test(cart.code ?? "😀")
  try {
    cart.tags = [\`#\${cart.code.trim() || "-"}\`, { rate: -rate }].filter(Boolean)
  } catch {
    throw new RangeError("bad code")
  }
  return Math.floor(sum)
}
`,
  "shop.ts": `export function price(cart: Cart, rate: 1 | 2): number | undefined {
  const open: true | undefined = cart.owner?.name!.startsWith("a") ? undefined : cart.open;
  if (open && (cart.size > 3 || rate === 2)) cart.flags |= rate & 1;
  return cart.items.map((item) => item.cost).at(0) as number;
}
`,
  "shop.py": `def price(cart, rate, exact=False):
    total = 0
    if not cart or rate is None: return None
    for item in [i for i in cart if i.cost > 0]:
        total += item.cost // rate
        item.seen = True
    while total >= 100 and not exact:
        total = halve(total, rate)
    name = cart.name.strip()
    cart.close(
        name=name,  # The buyer's.
        rate=rate
    )
    return min(total, 9) if exact else total or 1
`,
  "shop.go": `package shop

import (
	"errors"
	"strconv"
	"strings"
)

func span(from, to int) int { return to - from }

func Price(costs []int, code string, rate int) (int, error) {
	sum := 0
	known := strings.HasPrefix(code, "a")
	if n, err := strconv.Atoi(code + code); err == nil && n > 3 {
		return n, nil
	}
	if !known {
		return 0, errors.New("unknown")
	}
	for i := 0; i < len(costs); i++ {
		extra := costs[i] * rate
		sum += extra
	}
	for sum >= 100 {
		sum--
	}
	switch rate {
	case 1:
		sum = 2
	}
	last := span(sum, rate)
	return last, nil
}
`,
  "shop.rs": `fn span(from: u32, to: u32) -> u32 {
    to - from
}

pub fn price(costs: &mut Vec<u32>, code: Option<&str>, rate: u32, low: u32) -> u32 {
    let mut sum = 0;
    let step;
    step = rate * 2;
    if let Some(text) = code {
        if text.starts_with("a") && rate > 1 {
            return 0;
        }
    }
    while sum < 10 {
        sum += step;
    }
    costs.push(sum);
    match rate {
        n if n >= 3 => costs.clear(),
        _ => {}
    }
    if costs.is_empty() { 5 } else { span(low, rate).max(1) }
}

pub fn label(name: String, tail: &str) -> String {
    name + tail
}

pub fn is_free(costs: &[u32]) -> bool {
    costs.iter().all(|cost| *cost == 0)
}
`,
  "Shop.java": `class Shop {
  private final int rate;
  private boolean open;

  Shop(int rate) {
    this.rate = rate;
  }

  int span(int from, int to) {
    return to - from;
  }

  String label(String name, Object tail) {
    if (tail instanceof String text) return name + text;
    return name.toLowerCase();
  }

  int price(int[] costs, int low) {
    int sum = 0;
    int step;
    step = rate * 2;
    for (int i = 0; i < costs.length; i++) sum += costs[i];
    while (sum >= 100 && !open) sum -= step;
    open = true;
    return open ? span(low, sum) : Math.max(sum, 1);
  }
}
`,
  "shop.c": `#include <stdio.h>
#if LEVEL > 1
#define WIDE 1
#endif
static int span(int from, int to) { return to - from; }

const char *skip(const char *text, const char *end, int *count) {
  *count = end - text;
  return text + *count;
}

int price(const int *costs, int count, int rate) {
  int sum = 0, spare[2 - 1];
  if (!costs || count <= 0) return -1;
  for (int i = 0; i < count; i++) sum += costs[i] * rate;
  do sum--; while (sum > 100);
  fprintf(stderr, "%d", sum + 1);
  return span(sum, rate);
}
`,
  "shop.cpp": `int price(std::vector<int> &costs, int rate) {
  if (costs.empty() || rate < 1) return 0;
  std::cout << rate << std::endl;
  costs.push_back(rate * 2);
  return std::max(costs.front(), rate);
}
`,
  "drivers/shop.c": `#include <linux/module.h>
static int price(struct cart *cart, int rate)
{
	if (rate > 3)
		return -EINVAL;
	pr_info("rate %d", rate + 1);
	cart->total += rate;
	return 0;
}
`,
  "Shop.kt": `fun price(costs: MutableList<Int>, rate: Int, code: String?): Int {
    var sum = 0
    if (code == null) return 1
    if (rate >= 3 && code.startsWith("a")) return 0
    while (sum < 10) {
        sum += rate * 2
    }
    costs.add(sum)
    return maxOf(sum, rate)
}

fun isFree(total: Int): Boolean = total == 0
`,
  "Shop.swift": `func price(cart: Cart, rate: Int, code: String?) -> Int {
    var sum = 0
    guard rate >= 1 else { return 1 }
    if let text = code { cart.note(text) }
    if cart.open && cart.full { return 0 }
    while sum < 10 {
        sum += rate * 2
    }
    return max(sum, rate)
}
`,
  "shop.rb": `def price(cart, rate)
  sum = 0
  return 0 unless cart&.open? && rate >= 1
  cart.items.each do |item|
    sum += item.cost * rate
  end
  cart.close(sum, rate) if sum > 9
  @last = sum
  cart.items.any? ? sum : cart.floor || 1
end
`,
  "shop.php": `<?php
function price($cart, $rate) {
    $sum = 0;
    if (!$cart?->open || $rate < 1) {
        return 0;
    } elseif ($rate === 2) {
        $cart->close($sum, $rate);
    }
    foreach ($cart->items as $item) $sum += $item->cost * $rate;
    return max($sum, $cart->floor ?? 1);
}
`,
  "shop.sh": `price() {
  [ -n "$1" ] || return 1
  if [ "$1" -ge 50 ] && [[ $2 < b ]]; then
    rm -f "$2"
  fi
  while (( n < 3 )); do n=$((n + 1)); done
  echo "done"
}
`,
};
