"""A hundred sentences of the sort that a room calls out."""

SENTENCES = """The purple dinosaur is big.
The robot is taking my job.
Happy birthday!
I love you.
The cat is black.
How old are you?
Who did you go to the cinema with?
The football match starts soon.
Pineapple does not belong on pizza.
My phone charger is broken.
The pink unicorn eats spaghetti.
A giraffe stole my sandwich.
Where is the nearest toilet?
I forgot my password again.
The wizard lost his green hat.
Penguins cannot fly.
My hamster is smarter than my brother.
Can I have a chocolate milkshake?
The astronaut plays the guitar on the moon.
Zombies are attacking the school.
I want a yellow submarine.
The vampire hates garlic.
Our teacher has an orange bicycle.
Why is the wifi so slow?
The octopus has eight arms.
I spilled coffee on my laptop.
Dragons are afraid of mice.
My grandmother rides a motorcycle.
The pirate buried his treasure under a palm tree.
Is this going to be on the exam?
The blue elephant dances in the kitchen.
I am allergic to peanuts.
A kangaroo jumped over the fence.
We ordered sushi and tacos.
The volcano erupted last night.
Please turn off the microwave.
My neighbour's parrot speaks German.
The alien wants to meet the president.
I dont like my freind
teh dog is big
WHERE IS MY UMBRELLA
It costs 1,250 euros.
The train leaves at 9:30.
Prices rose by 12% in 2023.
This burger costs $4.99.
Priya and Mateus live in Nairobi.
Hello world
Good morning, everyone!
Break a leg!
Time flies like an arrow.
The ninja is hiding behind the sofa.
She bought three red balloons.
The shark swallowed a surfboard.
I need a new toothbrush.
Artificial intelligence will change the world.
The ghost in the attic plays the piano.
My favourite vegetable is broccoli.
Do crocodiles dream?
The snowman melted in the sun.
He put ketchup on his pancakes.
The squirrel found a golden key.
Never tickle a sleeping tiger.
Our library closes on Sundays.
The helicopter landed on the roof of the hospital.
I would like a glass of lemonade, please.
The quokka smiles at the camera.
Cheese is better than homework.
What is the meaning of life?
The mermaid sings under the bridge.
A tiny spider lives in my backpack.
They are watching a horror movie.
The printer never works on Mondays.
I can't find my headphones.
The knight rescued the princess from the tower.
Bananas are yellow and strawberries are red.
The dolphin is faster than the turtle.
You look tired today.
Let's go to the beach!
The clown dropped the cake.
My computer has a virus.
The farmer sold his old tractor.
Nobody expected the rainbow.
I love 🍕 and 寿司
<b>Bold</b> words & $5 *stars*
No no no no no no.
The sheep the dog the farmer owns chased ran away.
Colourless green ideas sleep furiously.
To be or not to be, that is the question.
The quick brown fox jumps over the lazy dog.
If it rains tomorrow, we will stay at home and play video games.
She said that the museum was closed, so we went to the zoo.
Stop! That is my skateboard. Give it back.
When I was a child, I wanted to be a firefighter, but now I repair elevators.
The scientist who discovered the new planet named it after her goldfish.
After the concert we walked along the river, ate some ice cream and missed the last bus home.
My cousin, who has never left his village, is flying to Japan next week to study robots and learn to cook noodles.
Although the weather was terrible, the children built an enormous castle on the beach and refused to leave until the waves had destroyed the last tower.
The committee decided on Tuesday that the new stadium will be built near the airport, even though many residents fear the noise and the traffic.
Yesterday morning a very small monkey climbed through the window of our classroom, opened the teacher's bag, took two bananas and a calculator, and disappeared into the garden before lunch.
I know that you think that I forgot your birthday, but I bought the present last month and hid it so well that I cannot find it.
""".splitlines()
THIRTY_WORDS = SENTENCES[-2]
