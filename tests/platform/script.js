function Queue() { this.items = [] }
Queue.prototype.add = function (item) { this.items.push(item); return this }
function fib(n) { return n < 2 ? n : fib(n - 1) + fib(n - 2) }
function squares(n) { for (var i = 1; i <= n; i++) yield i * i }

var queue = new Queue()
for (var square in squares(5)) queue.add(square)
print(JSON.stringify({ fib: fib(15), queue: queue, third: 1 / 3 }))
print("the quick brown fox".replace(/\b\w/g, c => c.toUpperCase()).split(" ").sort().join("|"))
print(new Date(Date.UTC(2024, 1, 29)).toISOString(), (255).toString(16), Math.PI.toFixed(8))

var list = new java.util.ArrayList([3, 1, 2].map(String))
java.util.Collections.sort(list, (a, b) => b - a)
print(list, new JavaAdapter(java.lang.Object, { toString: () => "adapted" }))
try { null.length } catch (error) { print(error.name, error.message) }
