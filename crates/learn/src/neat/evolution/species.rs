//! Species: who belongs together, which have stagnated, and how many children each may have.

use super::genome::Genome;

/// The paper's threshold, from which ours adapts.
const INITIAL_THRESHOLD: f32 = 3.0;
/// The threshold's change in a generation: slow enough for the count of species to follow it.
const THRESHOLD_STEP: f32 = 1.05;
/// The minimum is above zero, so that the threshold can always grow back soon.
const MIN_THRESHOLD: f32 = 0.05;
/// A species needs about this many members for selection within it to mean something.
const TARGET_MEMBERS: usize = 15;
/// Bounds the cost of sorting a large population into species.
const MAX_TARGET_SPECIES: usize = 20;
/// From the paper: the generations without progress after which a species has no children.
const PATIENCE: u32 = 15;

/// The living species, oldest first.
#[derive(Clone, Debug)]
pub(super) struct Speciation {
    pub species: Vec<Species>,
    threshold: f32,
    next_id: u32,
}

#[derive(Clone, Debug)]
pub(super) struct Species {
    pub id: u32,
    /// The members' indices in the population, never empty. After [`Speciation::rank`], the fittest comes first.
    pub members: Vec<usize>,
    representative: Genome,
    best_fitness: f64,
    stagnant_generations: u32,
}

impl Speciation {
    pub fn of(genomes: &[Genome]) -> Self {
        let mut speciation = Self { species: Vec::new(), threshold: INITIAL_THRESHOLD, next_id: 0 };
        speciation.classify(genomes);
        speciation
    }

    /// Puts each genome into the first species that it is compatible with, or else a new one.
    pub fn classify(&mut self, genomes: &[Genome]) {
        let wanted = (genomes.len() / TARGET_MEMBERS).clamp(2, MAX_TARGET_SPECIES);
        self.species.retain(|species| !species.is_stagnant());
        self.species.iter_mut().for_each(|species| species.members.clear());
        for (member, genome) in genomes.iter().enumerate() {
            let index = self.find_species(genome, 2 * wanted).unwrap_or_else(|| self.add_species(genome));
            self.species[index].members.push(member);
        }
        self.species.retain(|species| !species.members.is_empty());
        if self.species.len() > wanted {
            self.threshold *= THRESHOLD_STEP;
        } else if self.species.len() < wanted {
            self.threshold = (self.threshold / THRESHOLD_STEP).max(MIN_THRESHOLD);
        }
    }

    /// Finds the first compatible species. Once there are `max_species`, a genome that fits none joins the nearest.
    fn find_species(&self, genome: &Genome, max_species: usize) -> Option<usize> {
        let mut nearest = (0, f32::INFINITY);
        for (index, species) in self.species.iter().enumerate() {
            let distance = genome.distance(&species.representative);
            if distance < self.threshold {
                return Some(index);
            }
            if distance < nearest.1 {
                nearest = (index, distance);
            }
        }
        (self.species.len() >= max_species).then_some(nearest.0)
    }

    fn add_species(&mut self, founder: &Genome) -> usize {
        self.species.push(Species {
            id: self.next_id,
            members: Vec::new(),
            representative: founder.clone(),
            best_fitness: f64::NEG_INFINITY,
            stagnant_generations: 0,
        });
        self.next_id = self.next_id.wrapping_add(1);
        self.species.len() - 1
    }

    /// Ranks each species' members and notes its progress. Having the `champion` counts as progress
    /// and resets the best fitness, since the old one may have been chance, or scored against weaker rivals.
    pub fn rank(&mut self, genomes: &[Genome], fitness: &[f64], champion: usize) {
        for species in &mut self.species {
            species.members.sort_by(|&a, &b| fitness[b].total_cmp(&fitness[a]));
            let best = species.members[0];
            species.representative.clone_from(&genomes[best]);
            if best == champion || fitness[best] > species.best_fitness {
                (species.best_fitness, species.stagnant_generations) = (fitness[best], 0);
            } else {
                species.stagnant_generations += 1;
            }
        }
    }

    /// Shares out `children` among the species. Each member's fitness is divided by the size of its
    /// species, so a species earns by its mean and gains nothing by being large.
    pub fn allocate(&self, fitness: &[f64], children: usize) -> Vec<usize> {
        let shares = |worth: &dyn Fn(&Species) -> f64| -> Vec<f64> {
            self.species.iter().map(|species| if species.is_stagnant() { 0.0 } else { worth(species) }).collect()
        };
        let mut earned = shares(&|species| {
            species.members.iter().map(|&member| fitness[member]).sum::<f64>() / species.members.len() as f64
        });
        if earned.iter().all(|&share| share == 0.0) {
            earned = shares(&|_| 1.0);
        }
        // Rounding the running total, and not each share, makes the counts add up.
        let total: f64 = earned.iter().sum();
        let (mut running, mut given) = (0.0, 0);
        let counts = earned.iter().map(|share| {
            running += share;
            let due = (running / total * children as f64).round() as usize;
            due - std::mem::replace(&mut given, due)
        });
        counts.collect()
    }
}

impl Species {
    fn is_stagnant(&self) -> bool {
        self.stagnant_generations >= PATIENCE
    }
}
