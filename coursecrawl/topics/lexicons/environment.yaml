# An example, written by a language model. Copy it to your home's topics/ folder to change it.
title: The environment
categories:
  Climate:
    - climate change, climate science, climate action, global warming, greenhouse gas, greenhouse effect: 2
    - climate, carbon footprint, carbon cycle, emission, sea level, ozone
  Nature:
    - biodiversity, endangered species, deforestation, ecology: 2
    - ecosystem, forest, wildlife, habitat, wetland, watershed, extinction, natural resource, outdoor education
    - species, conservation, soil, ocean, agriculture, horticulture: 0.5
  Pollution:
    - pollution, pesticide, waste management: 2
    - recycling, wastewater, water quality, air quality, contamination, microplastic, toxicology
    - waste: 0.5
  Sustainability:
    - environmental science, environmental protection, environmental justice, environmental education: 2
    - environmental, sustainability, sustainable development, renewable energy, solar energy, fossil fuel
    - circular economy, global goals
    - environment: 0.5
